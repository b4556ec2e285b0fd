class Echo:
    def __getitem__(self, key: object) -> object:
        return key


x = Echo()
print(x[1])
print(x[1:])
print(x[::2, None, ..., [0, 2]])
