copy: main.c
	$(CC) -o copy main.c
