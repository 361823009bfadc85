"""Reading the suites of tables that tables.py writes."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd

TABLES_DIRECTORY = (Path(__file__).parent / "tables").resolve()


def list_suite_tables(suite: str, names: Collection[str] = ()) -> list[Path]:
    """Return the paths of the tables in `suite`, a directory name or a glob. Any `names` filter them."""
    return sorted(path for path in TABLES_DIRECTORY.glob(f"{suite}/*.csv") if not names or path.stem in names)


def read_table(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path, keep_default_na=False, na_values=[""])
    return table.astype(dict.fromkeys(table.select_dtypes(exclude="number").columns, "category"))
