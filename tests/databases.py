"""Fixtures: an empty SQLite or PostgreSQL database, and a way to run SQL in it as its owner."""

from dataclasses import dataclass

import pytest
import sqlalchemy as sa

from resolver.tables.databases.urls import PASSWORD
from tests import postgresql


@dataclass
class Place:
    """`url` has no password. The fixture puts that in the environment."""

    url: str

    @property
    def with_password(self):
        return self.url.replace("@", f":{postgresql.PASSWORD}@")

    def __call__(self, *statements):
        """The rows of the last statement, if it has any."""
        engine = sa.create_engine(
            self.with_password, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool
        )
        with engine.connect().execution_options(no_parameters=True) as connection:
            for sql in statements:
                result = connection.exec_driver_sql(sql)
            return [tuple(row) for row in result] if result.returns_rows else None

    def tables(self):
        engine = sa.create_engine(self.with_password, poolclass=sa.NullPool)
        return sorted(sa.inspect(engine).get_table_names())


@pytest.fixture(scope="session")
def postgres_server():
    pytest.importorskip("psycopg", reason="needs the extra [postgresql]")
    if postgresql.programs() is None:
        pytest.skip("needs a PostgreSQL server's programs (apt install postgresql)")
    with postgresql.server() as url:
        yield Place(url)


@pytest.fixture
def postgres(postgres_server, monkeypatch):
    postgres_server("DROP SCHEMA IF EXISTS public, crm, mart CASCADE", "CREATE SCHEMA public")
    monkeypatch.setenv(PASSWORD, postgresql.PASSWORD)
    return postgres_server


@pytest.fixture
def sqlite(tmp_path):
    (tmp_path / "crm.db").touch()
    return Place(f"sqlite:///{tmp_path / 'crm.db'}")


@pytest.fixture(params=["sqlite", "postgres"])
def db(request):
    return request.getfixturevalue(request.param)
