"""Plain tables with a class or a number to learn, for curves.py."""

from pathlib import Path

import datacollect as dc
import pandas as pd
from labeling_sets import TABLES, load_set
from sklearn.datasets import load_digits

_FLIGHTS = "month,sched_dep_time,dep_delay,distance,carrier,origin,dest"
_OPEN = {  # a file of lake/open_data, and its columns
    "births": ("births__US_births_2000-2014_SSA", "year,month,date_of_month,day_of_week,births"),
    "flu": ("flu-ili-byregion-fluseason", "weekending,region,totalpatientsseen,percentili"),
    "movies": ("bechdel__movies", "year,budget,domgross,intgross,binary"),
    "crimes": (
        "NYPD_Hate_Crimes",
        "complaintyearnumber,monthnumber,complaintprecinctcode,county,offensedescription,"
        "offensecategory",
    ),
    "basketball": (
        "ncaa-womens-basketball-tournament__ncaa-womens-basketball-tournament-history",
        "Year,Conference,Reg. W,Reg. L,How qual,1st game at home?,Tourney W",
    ),
    "polls": (
        "state-of-the-polls-2024__2020_polls",
        "2020_pollster_rating,partisanship,state,start_date,tracking,has_prez?,has_senate?",
    ),
    "schools": (
        "oklahoma-public-school-site-directory-august-2015",
        "countyname,sitecode,totalenrollment,gradeslowhigh,certifiedstaff",
    ),
    "donations": (
        "sports-political-donations__sports-political-donations",
        "Team,League,Election Year,Party",
    ),
}
_BUNDLED = {
    "flights": f"{_FLIGHTS},arr_delay",
    "planes": "year,type,manufacturer,engines,engine,seats",
    "weather": "origin,month,hour,humid,wind_dir,wind_speed,pressure,temp",
}
DEVELOPED_ON = [
    *("adult: y", "adult: age", "beers: abv", "births: births", "crimes: offensecategory"),
    *("digits: y", "flights: arr_delay", "movies: binary", "planes: seats", "movies: intgross"),
    *("basketball: Tourney W", "basketball: How qual", "compas: y", "compas: priors_count"),
    *("donations: Party", "flights: origin", "flu: percentili", "polls: has_senate?"),
    *("school: class", "schools: certifiedstaff", "weather: temp", "weather: origin"),
]
OTHERS = [
    *("beers: ibu", "weather: humid", "flights: distance", "planes: engine", "crimes: county"),
    *("movies: budget", "flu: region", "births: day_of_week", "donations: League"),
    *("schools: totalenrollment", "polls: partisanship", "german_credit: y"),
]
_COUNTS = ("Tourney W", "priors_count")


def _table(data: Path, name: str) -> pd.DataFrame:
    if name in TABLES:
        frame, labels, _ = load_set(data, name)
        return frame.assign(y=labels)
    if name in _OPEN:
        file, columns = _OPEN[name]
        return dc.read_table(data / f"lake/open_data/{file}.csv")[columns.split(",")]
    if name in _BUNDLED:
        return dc.datasets.load(name)[_BUNDLED[name].split(",")]
    if name == "digits":
        return load_digits(as_frame=True).frame.rename(columns={"target": "y"})
    if name == "beers":
        rows = pd.read_parquet(data / "cleaning/beers/clean.parquet")
        numbers = rows[["ounces", "ibu", "abv"]].apply(pd.to_numeric, errors="coerce")
        return rows[["style", "state"]].join(numbers)
    return pd.read_parquet(data / "augment/school/base.parquet").iloc[:, 2:]


def load(data: Path, name: str) -> tuple[pd.DataFrame, str]:
    """The rows that have the target, which is in "y", and its kind."""
    source, target = name.split(": ")
    frame = _table(data, source).dropna(subset=target)
    y = frame[target]
    kind = (
        "number" if target in _COUNTS or (y.dtype.kind in "iuf" and y.nunique() > 20) else "class"
    )
    return frame.drop(columns=target).assign(y=y).reset_index(drop=True), kind
