"""Published data sets from R's packages, each with the model that its textbook or its help page fits."""

import csv
import io
import subprocess
from typing import NamedTuple

import xlreg
from tests.needs import program


class Case(NamedTuple):
    data: str  # as package::name
    y: str
    terms: str | None
    options: dict = {}  # noqa: RUF012


LN, LOGISTIC, POISSON = {"transform": "ln"}, {"model": "logistic"}, {"model": "poisson"}

# The thresholds were set while looking at these.
TUNING = [
    Case("datasets::cars", "dist", "speed"),
    Case("datasets::women", "weight", "height"),
    Case("datasets::faithful", "eruptions", "waiting"),
    Case("datasets::trees", "Volume", "ln(Girth) + ln(Height)", LN),
    Case("datasets::mtcars", "mpg", "wt + hp"),
    Case("datasets::swiss", "Fertility", "Agriculture + Examination + Education + Catholic + Infant_Mortality"),
    Case("datasets::stackloss", "stack_loss", "Air_Flow + Water_Temp + Acid_Conc_"),
    Case("datasets::LifeCycleSavings", "sr", "pop15 + pop75 + dpi + ddpi"),
    Case("datasets::attitude", "rating", "complaints + privileges + learning + raises + critical + advance"),
    Case("datasets::airquality", "Ozone", "Solar_R + Wind + Temp"),
    Case("datasets::PlantGrowth", "weight", "group"),
    Case("datasets::ToothGrowth", "len", "supp*factor(dose)"),
    Case("datasets::warpbreaks", "breaks", "wool*tension"),
    Case("datasets::InsectSprays", "count", "spray"),
    Case("datasets::iris", "Sepal_Length", "Petal_Length + Species"),
    Case("datasets::longley", "Employed", "GNP_deflator + GNP + Unemployed + Armed_Forces + Population + Year"),
    Case("datasets::Formaldehyde", "optden", "carb"),
    Case("datasets::npk", "yield", "factor(block) + N + P + K"),
    Case("datasets::infert", "case", "spontaneous + induced", LOGISTIC),
    Case("datasets::Puromycin", "rate", "conc", {"curve": "michaelis-menten"}),
    Case("MASS::cats", "Hwt", "Bwt + Sex"),
    Case("MASS::mammals", "brain", "ln(body)", LN),
    Case("MASS::whiteside", "Gas", "Insul*Temp"),
    Case("MASS::Boston", "medv", "lstat + rm + ptratio + dis + nox + crim"),
    Case("MASS::birthwt", "low", "age + lwt + factor(race) + smoke + ht + ui", LOGISTIC),
    Case("MASS::Insurance", "Claims", "factor(District) + Group + Age", {"exposure": "Holders"}),
    Case("MASS::menarche", "Menarche", "Age", {"trials": "Total"}),
    Case("MASS::quine", "Days", "Eth + Sex + Age + Lrn", POISSON),
    Case("MASS::Rubber", "loss", "hard + tens"),
    Case("carData::Prestige", "prestige", "education + ln(income) + women"),
    Case("carData::Duncan", "prestige", "income + education"),
    Case("carData::Salaries", "salary", "rank + discipline + yrs_service + sex"),
    Case("carData::Mroz", "lfp", "k5 + k618 + age + wc + hc + lwg + inc"),
    Case("AER::CPS1985", "wage", "education + experience + experience^2 + gender", LN),
    Case("AER::Journals", "subs", "ln(price) + ln(citations)", LN),
]
# These were listed at the same time, and first run once the thresholds were set.
HELD_BACK = [
    Case("datasets::chickwts", "weight", "feed"),
    Case("datasets::USArrests", "Murder", "Assault + UrbanPop"),
    Case("datasets::rock", "perm", "area + peri + shape", LN),
    Case("datasets::Orange", "circumference", "age"),
    Case("datasets::morley", "Speed", "factor(Expt)"),
    Case("datasets::quakes", "stations", "mag + depth", LN),
    Case("datasets::sleep", "extra", "factor(group) + factor(ID)"),
    Case("datasets::OrchardSprays", "decrease", "treatment + factor(rowpos) + factor(colpos)", LN),
    Case("datasets::BOD", "demand", "Time", {"curve": "A*(1-EXP(-k*Time))"}),
    Case("MASS::forbes", "pres", "bp", LN),
    Case("MASS::cabbages", "HeadWt", "Cult*Date"),
    Case("MASS::anorexia", "Postwt", "Prewt + Treat"),
    Case("MASS::Cars93", "MPG_highway", "Weight + Horsepower"),
    Case("MASS::UScrime", "y", "M + Ed + Po1 + U2 + Ineq + Prob"),
    Case("MASS::Pima.tr", "type", "npreg + glu + bp + bmi + ped + age"),
    Case("MASS::cement", "y", "x1 + x2"),
    Case("MASS::genotype", "Wt", "Litter*Mother"),
    Case("carData::Cowles", "volunteer", "sex + neuroticism*extraversion"),
    Case("carData::Anscombe", "education", "income + young + urban"),
    Case("carData::Moore", "conformity", "fcategory*partner_status"),
    Case("carData::Ornstein", "interlocks", "ln(assets) + nation + sector", POISSON),
    Case("carData::SLID", "wages", "education + age + sex", LN),
    Case("AER::HousePrices", "price", "ln(lotsize) + bedrooms + bathrooms + stories + aircon", LN),
    Case("AER::TeachingRatings", "eval", "beauty + gender + minority + native + tenure"),
    Case("AER::SwissLabor", "participation", "income + age + age^2 + education + youngkids + oldkids + foreign"),
]
# The textbooks' own examples of a fit that misleads.
MISLEADING = [
    Case("datasets::anscombe", "y2", "x2"),
    Case("datasets::anscombe", "y3", "x3"),
    Case("datasets::anscombe", "y4", "x4"),
    Case("MASS::mammals", "brain", "body"),
    Case("MASS::Animals", "brain", "body"),
    Case("MASS::hills", "time", "dist + climb"),
    Case("MASS::cement", "y", "x1 + x2 + x3 + x4"),
    Case("datasets::pressure", "pressure", "temperature"),
    Case("carData::Davis", "weight", "repwt*sex"),
    Case("carData::UN", "infantMortality", "ppgdp"),
    Case("carData::USPop", "population", "year"),
    Case("MASS::mcycle", "accel", "times"),
    Case("robustbase::starsCYG", "log_light", "log_Te"),
    Case("robustbase::telef", "Calls", "Year"),
    Case("AER::Grunfeld", "invest", "value + capital"),
]


def tables(cases):
    """The rows of each case's data set, header first, with every column that it has."""
    script = """
        for (each in commandArgs(TRUE)) {
            parts <- strsplit(each, "::")[[1]]
            data(list = parts[2], package = parts[1])
            table <- as.data.frame(get(parts[2]))
            names(table) <- gsub(".", "_", names(table), fixed = TRUE)
            write.csv(table, row.names = FALSE, na = "")
            cat("\\n")
        }"""
    text = subprocess.check_output([program("Rscript"), "-e", script, *(case.data for case in cases)], text=True)
    return [list(csv.reader(io.StringIO(part))) for part in text.strip().split("\n\n")]


def fitted(cases):
    for case, table in zip(cases, tables(cases), strict=True):
        yield case, xlreg.fit(table, case.y, terms=case.terms, **case.options)
