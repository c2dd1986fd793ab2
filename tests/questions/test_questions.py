"""Runs docs/questions.md: its commands, and each question in DuckDB and in pandas.

Both must give the rows of the table that follows them. `lastmove` must be on the path.
"""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import duckdb
import pandas as pd

PAGE = (Path(__file__).parents[2] / "docs" / "questions.md").read_text(encoding="utf-8")


def blocks(language, text):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def spelt(rows):
    return [[f"{it:g}" if isinstance(it, float) else str(it) for it in row] for row in rows]


class Questions(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.addClassCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        subprocess.run(["bash", "-e", "-c", "".join(blocks("sh", PAGE))], check=True)

    def test_both_answer_as_the_page_says(self):
        questions = [part for part in PAGE.split("\n## ") if part.split("\n")[0].endswith("?")]
        self.assertEqual(len(questions), 5)
        for question in questions:
            with self.subTest(question.split("\n")[0]):
                [query], [program], [table] = (
                    blocks(it, question) for it in ("sql", "python", "text")
                )
                header, *rows = (line.split() for line in table.splitlines())
                names = {"pd": pd}
                exec(program, names)
                found = duckdb.sql(query)
                self.assertEqual((found.columns, spelt(found.fetchall())), (header, rows))
                frame = names["answer"]
                self.assertEqual(
                    (list(frame), spelt(frame.itertuples(index=False))), (header, rows)
                )

    def test_the_manifest_is_in_the_file(self):
        [(command,)] = duckdb.sql(blocks("sql", PAGE)[-1]).fetchall()
        self.assertIn('"domineering"', command)
