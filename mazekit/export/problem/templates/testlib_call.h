// The values are testlib's exit codes.
enum Verdict { ACCEPTED, WRONG_ANSWER, WRONG_FORMAT, JUDGE_FAILURE };

// The arguments of a call, and how a testlib system expects to hear the verdict.
struct Call {
    std::vector<std::string> files;  // the fourth, if any, is for the report
    bool report_in_xml = false;

    Call(int count, char** words) {
        for (int i = 1; i < count; i++) {
            std::string word = words[i];
            if (word == "--testset" || word == "--group") i++;
            else if (word == "-appes" || word == "-APPES") report_in_xml = true;
            else files.push_back(word);
        }
    }

    int announce(Verdict verdict, const std::string& message) const {
        const char* prefixes[] = {"ok", "wrong answer", "wrong output format", "FAIL"};
        const char* outcomes[] = {"accepted", "wrong-answer", "presentation-error", "fail"};
        if (files.size() == 4) {
            std::string report = message;
            if (report_in_xml)
                report = std::string("<?xml version=\"1.0\" encoding=\"utf-8\"?><result outcome=\"") +
                         outcomes[verdict] + "\">" + xml_text(message) + "</result>";
            if (!write_line(files[3], report)) {
                std::fprintf(stderr, "FAIL cannot write %s\n", files[3].c_str());
                return JUDGE_FAILURE;
            }
        }
        std::fprintf(stderr, "%s %s\n", prefixes[verdict], message.c_str());
        return verdict;
    }

    static bool write_line(const std::string& path, const std::string& line) {
        std::FILE* file = std::fopen(path.c_str(), "w");
        if (!file) return false;
        bool written = std::fprintf(file, "%s\n", line.c_str()) >= 0;
        return std::fclose(file) == 0 && written;
    }

    static std::string xml_text(const std::string& text) {
        std::string escaped;
        for (char letter : text) {
            if (letter == '<') escaped += "&lt;";
            else if (letter == '>') escaped += "&gt;";
            else if (letter == '&') escaped += "&amp;";
            else escaped += letter;
        }
        return escaped;
    }
};

std::string queries_text(int count) {
    return count == 1 ? "1 query" : std::to_string(count) + " queries";
}

// The next word, or "" at the end. A word without an end is cut off, so it cannot fill the memory.
std::string read_word(std::FILE* file, std::size_t longest) {
    auto is_space = [](int letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); };
    int letter = std::getc(file);
    while (is_space(letter)) letter = std::getc(file);
    std::string word;
    for (; letter != EOF && !is_space(letter); letter = std::getc(file)) {
        word += char(letter);
        if (word.size() > longest) break;
    }
    return word;
}
