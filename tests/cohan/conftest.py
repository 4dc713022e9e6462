import os
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from sqator.cohan.wordnet import WordNet

VENV = Path(sys.prefix)


def _find(variable, places, what):
    """CI installs these, so there a missing one is a failure."""
    found = os.environ.get(variable) or next((str(p) for p in places if p.is_dir()), None)
    if found is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{what} is not here")
    return found


@pytest.fixture(scope="session")
def wordnet_folder():
    places = VENV / "wordnet/usr/share/wordnet", Path("/usr/share/wordnet")
    return Path(_find("SQATOR_WORDNET", places, "WordNet"))


@pytest.fixture(scope="session")
def wordnet(wordnet_folder):
    return WordNet(wordnet_folder)


@pytest.fixture(scope="session")
def spacy_pipeline():
    folder = "en_core_web_sm/en_core_web_sm-*"
    places = [*VENV.glob(f"spacy/{folder}"), *VENV.glob(f"lib/*/site-packages/{folder}")]
    return _find("SQATOR_SPACY", places if find_spec("spacy") else [], "en_core_web_sm")


@pytest.fixture
def radlex(tmp_path):
    """Invented rows in the layout of BioPortal's CSV."""
    path = tmp_path / "RADLEX.csv"
    path.write_text(
        "Class ID,Preferred Label,Synonyms,Definitions,Obsolete,http://radlex.org/RID/Synonym\n"
        'http://radlex.org/RID/RID1,pleural effusion,hydrothorax|pleural fluid,"a, b",false,\n'
        "http://radlex.org/RID/RID2,effusion,,,false,\n"
        "http://radlex.org/RID/RID3,nodule,mass,,false,coin lesion\n"
        "http://radlex.org/RID/RID4,mass,,,false,\n"
        "http://radlex.org/RID/RID5,shadow,,,true,\n"
        "http://radlex.org/RID/RID6,left,,,false,\n"
        "http://radlex.org/RID/RID7,right,,,false,\n"
    )
    return path
