"""Signs that an edit only mends a slip of typing or dictation."""

from anyascii import anyascii
from rapidfuzz.distance import OSA
from rapidfuzz.fuzz import ratio

from sqator.text.units import fold

_LONGEST = 400

# The pinyin tables load on first use. Loaded here, they are shared by every forked worker.
anyascii("".join(map(chr, range(0x4E00, 0xA000, 256))))


def spelling_features(was: str, now: str) -> list[float]:
    was, now = _letters(was), _letters(now)
    return [
        ratio(was, now) / 100 if was or now else 1,
        float(sounds_alike(was, now)),
        float(spelt_alike(was, now)),
        float(len(was) == len(now) == 1),
    ]


def sounds_alike(was: str, now: str) -> bool:
    """Chinese typed by sound: the same pinyin, as many southern speakers hear it."""
    if was == now or was.isascii() or not len(was) == len(now) <= 4:
        return False
    return _sound(was) == _sound(now)


def spelt_alike(was: str, now: str) -> bool:
    if was == now or not (was.isascii() and was.isalpha() and now.isalpha()):
        return False
    return min(len(was), len(now)) > 3 and OSA.distance(was, now, score_cutoff=2) <= 1 + (
        len(now) > 6
    )


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text[:_LONGEST])))


def _sound(text: str) -> str:
    sound = anyascii(text).lower().replace("ng", "n")
    return sound.replace("zh", "z").replace("ch", "c").replace("sh", "s")
