"""The SQator paper's equations, against values worked out by hand."""

from math import log

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from sqator.models.network import collate, mean_pool
from sqator.records import Edit, Pair
from sqator.scoring.aggregate import aggregate
from sqator.scoring.method import Inputs, Prepared
from sqator.scoring.windows import Window
from sqator.text.spans import find_spans
from sqator.training.targets import Example, make_example, refine, report_weights, summed_loss
from sqator.training.threshold import otsu


def logit(*chances):
    return np.array([log(p / (1 - p)) for p in chances], np.float32)


def example(manual, *labels):
    unknown = np.full(len(labels), -1)
    return Example(None, all(labels), manual, np.array(labels, np.float32), unknown, unknown)


def objective(reports, lambda_, batches=(slice(None),)):
    weights = report_weights([e for e, _ in reports], lambda_)
    total = 0.0
    for batch in batches:
        examples, chances = zip(*reports[batch], strict=True)
        logits = torch.from_numpy(logit(*sum(chances, ())))[:, None, None]
        total += summed_loss(logits, examples, weights[batch]).item()
    return total / len(reports)


# Report losses: (-ln .8 - ln .6) / 2 = 0.366985, and -ln .5 = 0.693147.
MANUAL = [(example(True, 1, 0), (0.8, 0.4)), (example(True, 1), (0.5,))]
# -ln .9 = 0.105361; (-ln .75 - ln .25) / 2 = 0.836988; -.9 ln .8 - .1 ln .2 = 0.361773.
PSEUDO = [
    (example(False, 1), (0.9,)),
    (example(False, 0, 0), (0.25, 0.75)),
    (example(False, 0.9), (0.8,)),
]


def test_equation_2_is_the_mean_of_a_spans_tokens_even_across_windows():
    windows = [
        Window([9, 1, 2, 9, 4], [0] * 5, [(0, 1, 3), (1, 4, 5)]),
        Window([9, 7, 10], [0] * 3, [(1, 1, 3)]),
    ]
    batch = collate([Inputs(windows, np.zeros((2, 0), np.float32))], slots=1)
    ids = batch.tokens[..., 0].flatten().float()
    pooled = mean_pool(torch.stack([ids, ids**2], 1), batch.pooling)
    assert pooled.flatten().tolist() == pytest.approx([1.5, 2.5, 7, 55])


def test_equation_4():
    assert objective(MANUAL, 1.0) == pytest.approx(0.530066, abs=1e-5)


def test_equation_5():
    assert objective(PSEUDO, 1.0) == pytest.approx(0.434707, abs=1e-5)


def test_equation_6_replaces_a_label_only_below_gamma():
    labels, logits = np.array([1, 1, 0, 0], np.float32), logit(0.95, 0.85, 0.05, 0.6)
    # The losses are 0.051, 0.163, 0.051 and 0.916.
    assert refine(labels, logits, 0.0) == pytest.approx([1, 1, 0, 0])
    assert refine(labels, logits, 0.1) == pytest.approx([0.95, 1, 0.05, 0])
    assert refine(labels, logits, 1.0) == pytest.approx([0.95, 0.85, 0.05, 0.6])


@pytest.mark.parametrize(("lambda_", "expected"), [(0, 0.530066), (0.4, 0.703949), (1, 0.964773)])
def test_equation_7_however_the_reports_fall_into_batches(lambda_, expected):
    for batches in [slice(None)], [slice(0, 1), slice(1, 4), slice(4, 5)]:
        assert objective(MANUAL + PSEUDO, lambda_, batches) == pytest.approx(expected, abs=1e-5)


def test_equations_8_and_9_on_the_papers_figure_5():
    assert aggregate("average", [0.9440, 0.9098]) == pytest.approx(0.9269)
    assert aggregate("average", [0.2383, 0.2661]) == pytest.approx(0.2522)
    assert aggregate("minimum", [0.0479, 0.0419]) == 0.0419
    assert aggregate("average", []) == aggregate("minimum", []) == 1


def test_span_labels_start_from_the_report_label_unless_they_are_given():
    junior, senior = "左肺结节，边界清楚，请随诊。", "右肺结节，边界清楚，请随访。"
    prepared = Prepared(Inputs([], np.zeros((2, 0))), find_spans(junior, senior))
    edits = Edit((0, 1), (0, 1), 2, "side"), Edit((12, 13), (12, 13), 0, "wording")
    for pair, labels, manual in [
        (Pair(1, junior, senior, False), [0, 0], False),
        (Pair(1, junior, senior, True), [1, 1], False),
        (Pair(1, junior, senior, False, edits), [0, 1], True),
    ]:
        made = make_example(pair, prepared)
        assert (made.harmless.tolist(), made.manual) == (labels, manual)


@given(
    st.lists(st.integers(0, 20).map(lambda n: n / 20), min_size=2).filter(lambda x: len({*x}) > 1)
)
def test_otsu_leaves_the_least_variance_within_the_groups(scores):
    values = np.array(scores)

    def within(cut):
        return sum(len(part) * part.var() for part in (values[values < cut], values[values >= cut]))

    assert within(otsu(scores)) == pytest.approx(min(map(within, sorted({*scores})[1:])))
