"""A made-up pay study, and two made-up experiments on a moulded part."""

from xlreg.examples import Example

# Simulated: men are paid 1.5% more than women of the same grade and service, and are more often in the higher grades.
PAY: Example = [
    ["grade", "sex", "years", "pay"],
    ["Analyst", "Female", 8, 49100],
    ["Lead", "Male", 14, 79700],
    ["Analyst", "Female", 4, 48700],
    ["Lead", "Male", 14, 85700],
    ["Senior", "Female", 5, 59800],
    ["Analyst", "Male", 4, 48700],
    ["Lead", "Female", 8, 76600],
    ["Lead", "Male", 13, 82800],
    ["Senior", "Female", 10, 66800],
    ["Senior", "Male", 12, 66200],
    ["Lead", "Female", 14, 88600],
    ["Lead", "Male", 11, 86900],
    ["Analyst", "Female", 8, 50600],
    ["Senior", "Male", 12, 65000],
    ["Senior", "Female", 7, 64300],
    ["Lead", "Male", 11, 76200],
    ["Analyst", "Female", 8, 50200],
    ["Lead", "Male", 11, 85100],
    ["Analyst", "Female", 8, 52200],
    ["Analyst", "Male", 8, 48500],
    ["Analyst", "Female", 2, 48900],
    ["Senior", "Male", 5, 65000],
    ["Analyst", "Female", 6, 47700],
    ["Lead", "Male", 14, 87800],
    ["Analyst", "Female", 6, 48400],
    ["Analyst", "Male", 2, 48500],
    ["Analyst", "Female", 4, 50700],
    ["Lead", "Male", 8, 76300],
    ["Senior", "Female", 6, 60300],
    ["Lead", "Male", 14, 82300],
    ["Analyst", "Female", 1, 46700],
    ["Analyst", "Male", 2, 47800],
    ["Lead", "Female", 8, 86700],
    ["Lead", "Male", 8, 81400],
    ["Analyst", "Female", 2, 48700],
    ["Senior", "Male", 8, 64600],
]

# Simulated, in coded units, from 48 + 4.2 temp + 2.6 pressure - 2.1 temp pressure + 1.5 gate, with a scatter of 0.7.
MOULDING: Example = [
    ["temp", "pressure", "cooling", "gate", "strength"],
    [195, 60, 15, 2.0, 37.6],
    [225, 60, 15, 2.0, 50.9],
    [195, 80, 15, 2.0, 47.5],
    [225, 80, 15, 2.0, 51.7],
    [195, 60, 25, 2.0, 38.7],
    [225, 60, 25, 2.0, 49.4],
    [195, 80, 25, 2.0, 46.6],
    [225, 80, 25, 2.0, 50.3],
    [195, 60, 15, 3.0, 40.5],
    [225, 60, 15, 3.0, 53.9],
    [195, 80, 15, 3.0, 50.0],
    [225, 80, 15, 3.0, 54.5],
    [195, 60, 25, 3.0, 39.3],
    [225, 60, 25, 3.0, 53.3],
    [195, 80, 25, 3.0, 49.4],
    [225, 80, 25, 3.0, 55.4],
]

# A central composite design, simulated from a surface that peaks at a temp of 223 and a pressure of 76.4.
MOULDING_SURFACE: Example = [
    ["temp", "pressure", "strength"],
    [210, 70, 50.5],
    [230, 70, 54.3],
    [210, 80, 53.1],
    [230, 80, 54.7],
    [206, 75, 50.6],
    [234, 75, 54.0],
    [220, 68, 52.6],
    [220, 82, 54.9],
    [220, 75, 55.8],
    [220, 75, 55.9],
    [220, 75, 55.9],
    [220, 75, 55.8],
    [220, 75, 56.2],
]

# The same runs with a second response, simulated from a plane: heat shrinks the part, and pressure holds it out.
_SHRINKAGE = [1.5, 2.0, 1.22, 1.7, 1.23, 1.96, 1.85, 1.42, 1.58, 1.56, 1.58, 1.6, 1.53]
MOULDING_LIMITS: Example = [
    [*MOULDING_SURFACE[0], "shrinkage"],
    *([*row, shrinkage] for row, shrinkage in zip(MOULDING_SURFACE[1:], _SHRINKAGE, strict=True)),
]
