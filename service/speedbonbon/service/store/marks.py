"""A yes or no in the table `meta`."""

from speedbonbon.service.store.database import Database
from speedbonbon.service.store.schema import read_meta, write_meta


class StoredMark:
    def __init__(self, database: Database, name: str) -> None:
        self._database = database
        self._name = name

    async def is_set(self) -> bool:
        return (await self._database.read(read_meta)).get(self._name) == "1"

    async def set(self, value: bool) -> None:
        await self._database.write(lambda db: write_meta(db, **{self._name: int(value)}))
