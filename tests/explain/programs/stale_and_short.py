# Two mistakes: the set is never emptied, and a word of one letter has no second.
letters = set()
for _ in range(int(input())):
    word = input()
    letters.add(word[1])
    letters.update(word)
    print(len(letters))
