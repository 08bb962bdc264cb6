import pytest

from titlesmith import Document, InputError
from titlesmith.evaluation.baselines import prototype_titles

TRAINING = [Document(id=str(n), text="Some text.", title=f"Title {n}") for n in range(50)]
IDS = [document.id for document in TRAINING]


def test_a_stray_prototype_costs_one_title_and_not_the_row():
    titles = prototype_titles([*IDS, "elsewhere"], TRAINING)
    assert titles == [*(document.title for document in TRAINING), ""]


def test_prototypes_from_another_corpus_are_refused():
    with pytest.raises(InputError, match="5 of the 50"):
        prototype_titles(IDS, TRAINING[5:])
