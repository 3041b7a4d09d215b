"""The exit codes that scripts rely on; 0 is done."""

ANSWER_IS_NO = 1
BAD_INPUT = 2
INTERRUPTED = 130
