"""The peers, as a capable user would write them. As a script: peers.py usual|tuned BOOK..."""

import json
import sys
from pathlib import Path

HEADER = ["Row", "Observed", "Fitted", "Residual", "Standardised", "Internal", "External", "Leverage", "Cook", "DFFITS"]
CHARTS = [(3, 2), (3, 4), (1, 4), (8, 6)]  # the columns of x and y


def influence(y, fitted, leverage, count):
    """By the closed forms. statsmodels' own externally studentized residuals refit once for each row."""
    import numpy as np

    residuals, df = y - fitted, len(y) - count
    standardised = residuals / np.sqrt(residuals @ residuals / df)
    internal = standardised / np.sqrt(1 - leverage)
    external = internal * np.sqrt((df - 1) / (df - internal**2))
    odds = leverage / (1 - leverage)
    figures = [residuals, standardised, internal, external, leverage, internal**2 * odds / count, external * odds**0.5]
    return [np.arange(2, len(y) + 2), y, fitted, *figures]


def statsmodels_fit(x, y):
    """The coefficients, ANOVA, statistics and residuals, as labelled tables."""
    import numpy as np
    import pandas as pd
    import statsmodels.api as sm

    fit = sm.OLS(y, sm.add_constant(x)).fit()
    leverage = fit.get_influence().hat_matrix_diag
    spreads = np.append(0, x.std(axis=0))
    vif = fit.normalized_cov_params.diagonal() * spreads**2 * len(y)  # variance_inflation_factor refits for each column
    coefficients = [
        fit.params,
        fit.bse,
        fit.tvalues,
        fit.pvalues,
        *fit.conf_int().T,
        vif,
        fit.params * spreads / y.std(),
    ]
    anova = [[fit.df_model, fit.ess, fit.mse_model, fit.fvalue, fit.f_pvalue], [fit.df_resid, fit.ssr, fit.mse_resid]]
    stats = {name: getattr(fit, name) for name in ("rsquared", "rsquared_adj", "scale", "nobs", "aic", "bic")}
    stats |= {"press": ((fit.resid / (1 - leverage)) ** 2).sum(), "durbin_watson": sm.stats.durbin_watson(fit.resid)}
    residuals = influence(y, fit.fittedvalues, leverage, len(fit.params))
    return (
        pd.DataFrame(np.transpose(coefficients), columns=["b", "se", "t", "p", "lower", "upper", "vif", "beta"]),
        pd.DataFrame(anova, index=["Model", "Residual"], columns=["df", "SS", "MS", "F", "p"]),
        pd.Series(stats),
        pd.DataFrame(dict(zip(HEADER, residuals, strict=True)), copy=False),
    )


def usual(path):
    """pandas reads, statsmodels fits, and openpyxl adds a sheet."""
    import openpyxl
    import pandas as pd
    from openpyxl.chart import Reference, ScatterChart, Series

    data = pd.read_excel(path).to_numpy()
    coefficients, _, _, residuals = statsmodels_fit(data[:, :-1], data[:, -1])
    book = openpyxl.load_workbook(path)
    sheet = book.create_sheet("Regression")
    for row in [HEADER, *residuals.to_numpy().tolist(), [], *coefficients.to_numpy().tolist()]:
        sheet.append(row)
    for place, columns in enumerate(CHARTS):
        x, y = (Reference(sheet, column, 2, column, len(data) + 1) for column in columns)
        chart = ScatterChart()
        chart.series.append(Series(y, x))
        sheet.add_chart(chart, f"L{1 + 16 * place}")
    book.save(Path(path).with_suffix(".usual"))
    return coefficients["b"]


def tuned(path):
    """python-calamine reads, numpy fits, and XlsxWriter writes a new workbook."""
    import numpy as np
    import xlsxwriter
    from python_calamine import CalamineWorkbook

    data = np.array(CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()[1:])
    x, y = np.c_[np.ones(len(data)), data[:, :-1]], data[:, -1]
    q, r = np.linalg.qr(x)
    coefficients = np.linalg.solve(r, q.T @ y)
    residuals = influence(y, x @ coefficients, (q * q).sum(axis=1), x.shape[1])
    with xlsxwriter.Workbook(Path(path).with_suffix(".tuned"), {"constant_memory": True}) as book:
        sheet = book.add_worksheet("Regression")
        for place, row in enumerate([HEADER, *np.transpose(residuals).tolist(), coefficients.tolist()]):
            sheet.write_row(place, 0, row)
        for place, columns in enumerate(CHARTS):
            x_cells, y_cells = (["Regression", 1, column - 1, len(y), column - 1] for column in columns)
            chart = book.add_chart({"type": "scatter"})
            chart.add_series({"categories": x_cells, "values": y_cells})
            sheet.insert_chart(16 * place, 11, chart)
    return coefficients


if __name__ == "__main__":
    for book_path in sys.argv[2:]:
        print(json.dumps({"usual": usual, "tuned": tuned}[sys.argv[1]](book_path).tolist()))
