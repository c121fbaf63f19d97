"""The predictors that matter most get a sentence each, and every other is named somewhere."""

from xlreg.analyses.importance import quick_shares
from xlreg.analyses.marginal_means import strongest_predictors
from xlreg.analyses.term_tests import BY_WALD, p_of, p_of_means
from xlreg.checks.collinearity import overlapping_unclear
from xlreg.design.experiments import mixture_in
from xlreg.models.least_squares import LeastSquaresModel
from xlreg.models.linear import LinearModel
from xlreg.models.terms_model import TermsModel
from xlreg.sentences.effects import effect_sentence
from xlreg.wording import joined, p_text, percent

ALL_TOLD, MOST_TOLD = 5, 4  # up to five predictors each have a sentence; of more, up to four clear ones do
MOST_NAMED = 40  # in a list of the others
VERY_CLEAR = 0.1  # of the significance level


def predictor_sentences(model: TermsModel, beside_coefficients: bool) -> list[str]:
    shares = quick_shares(model) if isinstance(model, LinearModel) else {}
    estimated = {part.column for column in model.kept for part in model.design.columns[column]}
    # A predictor in a product is clear if it is so on average, or together with its products.
    chances = {name: min(p_of(model, name), p_of_means(model, name)) for name in model.values if name in estimated}
    ranked = [name for name in shares or strongest_predictors(model) if name in chances]
    clear = [name for name in ranked if _is_clear(model, name, chances[name])]
    parts = mixture_in({name: model.values[name] for name in model.numeric}) if model.dependencies else model.mixture
    hidden = [name for name in _overlapping(model, ranked, clear) if name not in parts]
    single = [name for name in ranked if name not in hidden + parts]
    told = single if len(single) <= ALL_TOLD else [name for name in single if name in clear][:MOST_TOLD]
    told = [name for name in told if model.has_errors or name in clear]

    sentences = [effect_sentence(model, name, beside_coefficients) for name in told]
    if parts:
        sentences.append(f"{joined(parts)} are parts of a whole, so none can change alone. Compare blends of them.")
    if hidden:
        sentences.append(_overlap_sentence(model, hidden))
    rest = {
        "Smaller, but clear" if model.has_errors else "Smaller": [name for name in single if name in clear],
        "Could be chance" if model.has_errors else "Left out": [name for name in single if name not in clear],
    }
    untold = {claim: [name for name in names if name not in told] for claim, names in rest.items()}
    sentences.append(" ".join(f"{claim}: {joined(names, MOST_NAMED)}." for claim, names in untold.items() if names))
    if lost := [name for name in model.values if name not in estimated and name not in parts]:
        sentences.append(f"The data cannot tell the effect of {joined(lost, MOST_NAMED)} from the rest of the model.")
    if len(ranked) > 1 and told:
        most = _most(model, shares, ranked) if ranked[0] in clear and not hidden else ""
        sentences.append(f"Each comparison holds the other predictors the same.{most}")
    has_joint_test = model.has_errors and any(len(model.places_of_predictor(name)) > 1 for name in ranked)
    if has_joint_test and not (model.can_test_each_term or beside_coefficients):  # a report says so under Effects
        sentences.append(BY_WALD)
    return [each for each in sentences if each]


def _is_clear(model: TermsModel, name: str, p: float) -> bool:
    if not model.has_errors:
        return bool(model.coefficients.values[model.design.columns_of(model.terms_of(name))].any())
    is_certain = isinstance(model, LeastSquaresModel) and model.fit.exact and model.residual_df > 0
    return p <= 1 - model.options.level or is_certain


def _overlapping(model: TermsModel, ranked: list[str], clear: list[str]) -> list[str]:
    """Return the predictors whose own tests say little, because others can stand in for them."""
    if len(ranked) < 2 or len(clear) == len(ranked) or not model.has_errors:
        return []
    hidden = [name for name in overlapping_unclear(model) if name in ranked and name not in clear]
    is_together = not clear and model.overall and model.overall.p <= VERY_CLEAR * (1 - model.options.level)
    return ranked if is_together and len(hidden) < 2 else hidden


def _overlap_sentence(model: TermsModel, names: list[str]) -> str:
    y, subject = model.y.name, joined(names, MOST_NAMED)
    if len(names) > 1 and model.can_test_each_term:
        p = model.test_terms([term for term in model.design.terms if any(f.column in names for f in term)]).p
        if p <= 1 - model.options.level:
            return (
                f"Together, {subject} have a clear link with {y} ({p_text(p)}). "
                "They overlap, so the data cannot tell which of them carries it."
            )
    overlaps, each = ("overlaps", "it") if len(names) == 1 else ("overlap", "each")
    return f"{subject} {overlaps} other predictors, so the data cannot tell whether {each} has its own link with {y}."


def _most(model: TermsModel, shares: dict[str, float], ranked: list[str]) -> str:
    # Without an intercept a category also carries the mean of y, which would make it look important.
    if model.dependencies or (model.levels and not model.design.intercept):
        return ""
    most = f" Of the {len(ranked)} predictors, {ranked[0]} matters most"
    if not shares:
        return f"{most}."
    return f"{most}, with {percent(shares[ranked[0]] / sum(shares.values()), 2)} of what the model explains."
