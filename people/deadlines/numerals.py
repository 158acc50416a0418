import re

DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"〇": 0, "两": 2}
ENGLISH = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

# Well-formed numerals only, so that a range such as 两三 or 三五 is not taken for one number.
NUMBER = r"(?:[0-9]{1,3}|[二三四五]?十[一二三四五六七八九]?|[零〇]?[一二两三四五六七八九]|[零〇])"
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)


def number(numeral: str) -> int:
    """The value of a NUMBER, a MONTH or one of ENGLISH."""
    if numeral.isdecimal():
        return int(numeral)
    if numeral in ENGLISH:
        return ENGLISH.index(numeral) + 1
    if re.fullmatch(MONTH, numeral):
        return MONTHS.index(numeral[:3]) + 1
    tens, ten, units = numeral.rpartition("十")
    return (DIGITS.get(tens, 1) * 10 if ten else 0) + DIGITS.get(units[-1:], 0)


def weekday(name: str) -> int:
    """Monday is 0. Takes what follows 周, or the start of an English name."""
    if name in ("日", "天"):
        return 6
    if name.isascii() and name.isalpha():
        return [each[:3] for each in WEEKDAYS].index(name[:3])
    return number(name) - 1
