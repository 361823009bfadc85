"""The engines that run exports. Each is called with a model, its columns and rows, and returns records."""

import contextlib
import datetime as dt
import json
import os
import shutil
import socket
import sqlite3
import subprocess
import tempfile
from pathlib import Path

import duckdb
import psycopg

TABLE_NAME = 'my "rows"'
SQL_TYPES = {"number": "double precision", "date": "timestamp", "time": "time"}
SPARK_TYPES = {"number": "double", "date": "timestamp_ntz"}


def quote_identifier(name):
    return '"' + name.replace('"', '""') + '"'


def format_temporal(value):
    """Format a datetime or time as ISO 8601. Any other value is returned unchanged."""
    return value.isoformat() if isinstance(value, dt.datetime | dt.time) else value


def order_by_id(records, row_count):
    """Return `records` in the order of the input rows, without their `id`."""
    record_by_id = {record.pop("id"): record for record in records}
    return [record_by_id[row_index] for row_index in range(row_count)]


class DatabaseEngine:
    def __init__(self, dialect, connection, placeholder):
        self.dialect, self.connection, self.placeholder = dialect, connection, placeholder

    def export_sql(self, model, **options):
        return model.export("sql", dialect=self.dialect, table=TABLE_NAME, **options)

    def create_table(self, sql_types, rows):
        """Create the table from `sql_types`, a type per column name, with each row's index in `id`."""
        table = quote_identifier(TABLE_NAME)
        fields = "".join(f", {quote_identifier(name)} {sql_type}" for name, sql_type in sql_types.items())
        self.connection.execute(f"DROP TABLE IF EXISTS {table}")
        self.connection.execute(f"CREATE TABLE {table} (id integer{fields})")
        values = [
            value for index, row in enumerate(rows) for value in [index, *(row[name] for name in sql_types)]
        ]
        placeholders = ", ".join([f"({', '.join([self.placeholder] * (len(sql_types) + 1))})"] * len(rows))
        if self.dialect == "sqlite":
            values = [format_temporal(value) for value in values]
        self.connection.execute(f"INSERT INTO {table} VALUES {placeholders}", values)

    def run_query(self, sql):
        cursor = self.connection.execute(sql)
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

    def __call__(self, model, columns, rows, sql_types=None):
        if not sql_types:
            sql_types = {column["name"]: SQL_TYPES.get(str(column["kind"]), "text") for column in columns}
        self.create_table(sql_types, rows)
        return order_by_id(self.run_query(self.export_sql(model, carry=["id"])), len(rows))


def connect_sqlite():
    return DatabaseEngine("sqlite", sqlite3.connect(":memory:"), "?")


def connect_duckdb():
    connection = duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})
    return DatabaseEngine("duckdb", connection, "?")


@contextlib.contextmanager
def start_postgresql(require_program):
    """Start a temporary server on loopback. PostgreSQL refuses to run as root."""
    install_directories = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    bin_directory = Path(require_program("initdb", install_directories)).parent
    with tempfile.TemporaryDirectory() as directory, socket.socket() as port_socket:
        user = "nobody" if os.geteuid() == 0 else None
        if user:
            shutil.chown(directory, user)

        def run_tool(tool, *arguments):
            command = [bin_directory / tool, "-D", f"{directory}/data", *arguments]
            subprocess.run(command, user=user, cwd=directory, check=True)

        run_tool("initdb", "--no-sync", "--encoding=UTF8", "--locale=C", "--auth=trust", "--username=antwood")
        port_socket.bind(("127.0.0.1", 0))
        port = port_socket.getsockname()[1]
        port_socket.close()
        server_options = f"-h 127.0.0.1 -p {port} -k '' -F -c jit=off"
        run_tool("pg_ctl", "start", "--wait", "--log", f"{directory}/log", "--options", server_options)
        try:
            with psycopg.connect(
                host="127.0.0.1", port=port, user="antwood", dbname="postgres", autocommit=True
            ) as connection:
                yield DatabaseEngine("postgresql", connection, "%s")
        finally:
            run_tool("pg_ctl", "stop", "--mode=immediate")


class SparkEngine:
    def __init__(self, session):
        self.session = session

    def __call__(self, model, columns, rows):
        # Values are sent as text and cast by Spark, which avoids Python workers and time zones.
        def format_literal(value):
            return "NULL" if value is None else f"X'{str(format_temporal(value)).encode().hex()}'"

        def format_cast(column_number, column):
            sql_type, name = SPARK_TYPES.get(str(column["kind"]), "string"), column["name"].replace("`", "``")
            return f"CAST(CAST(col{column_number} AS string) AS {sql_type}) AS `{name}`"

        fields = ", ".join(format_cast(number, column) for number, column in enumerate(columns, 2))
        values = ", ".join(
            f"({index}, {', '.join(format_literal(row[column['name']]) for column in columns)})"
            for index, row in enumerate(rows)
        )
        table = self.session.sql(f"SELECT col1 AS id, {fields} FROM VALUES {values}")
        # Without `repartition` the planner evaluates the query itself, and the generated code never runs.
        table.repartition(1).createOrReplaceTempView("exported_rows")
        result = self.session.sql(model.export("sql", dialect="spark", table="exported_rows", carry=["id"]))
        return order_by_id((row.asDict() for row in result.collect()), len(rows))


def run_python_export(model, columns, rows):
    namespace = {}
    exec(model.export("python"), namespace)
    return [namespace["predict"](row) for row in rows]


# Each input line holds a script and its rows. JSON has no infinity, so floats are encoded as text.
NODE_RUNNER_SCRIPT = """
const reviveNumber = (_, value) => (value?.number ? Number(value.number) : value);
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const [source, rows] = JSON.parse(line, reviveNumber), module = {};
    try {
        new Function("module", source)(module);
        console.log(JSON.stringify(rows.map((row) => module.exports.predict(row))));
    } catch (error) {
        console.log(JSON.stringify(String(error)));
    }
});
"""


@contextlib.contextmanager
def start_node(require_program):
    command = [require_program("node"), "--eval", NODE_RUNNER_SCRIPT]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as node:

        def encode_value(value):
            return {"number": json.dumps(value)} if isinstance(value, float) else format_temporal(value)

        def run_javascript_export(model, columns, rows):
            encoded_rows = [{name: encode_value(value) for name, value in row.items()} for row in rows]
            print(json.dumps([model.export("javascript"), encoded_rows]), file=node.stdin, flush=True)
            response = json.loads(node.stdout.readline())
            if isinstance(response, str):
                raise ValueError(response)
            return response

        yield run_javascript_export
