import pytest
from hypothesis import given
from hypothesis import strategies as st

from clickscape.pipeline import InputError
from clickscape.pipeline.models import Model
from clickscape.pipeline.settings import Settings


@given(st.integers(1, 5), st.integers(0, 5), st.none() | st.integers(2, 1000))
def test_a_models_name_gives_the_model_back(shortest, more, size):
    model = Model("FB", (shortest, shortest + more), size)
    assert Model.named(str(model).lower()) == model


@pytest.mark.parametrize(("model", "scheme"), [("recommended", "recommended"), ("NN-80", "C"), ("binary", "C")])
def test_the_default_scheme_follows_the_model(model, scheme):
    assert Settings(model=model).scheme == scheme


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"model": "BERT"}, "no model"),
        ({"model": "FB-5-1"}, "shortest first"),
        ({"model": "NN-0"}, "size is from 2"),
        ({"scheme": "F"}, "no scheme"),
        ({"k": 0}, "at least 1"),
        ({"k": 101}, "at most 100"),
        ({"include": "("}, "not a regular expression"),
    ],
)
def test_a_bad_setting_is_named(setting, message):
    with pytest.raises(InputError, match=message):
        Settings(**setting)
