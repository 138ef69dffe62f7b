int angled(void);
