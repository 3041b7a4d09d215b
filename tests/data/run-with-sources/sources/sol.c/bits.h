int next_choice(void);
