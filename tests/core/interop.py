"""The boto3 half of interop.rs: checks the items of the named writers, then writes its own."""

import sys
from decimal import Decimal

import boto3

endpoint, table_name, *writers = sys.argv[1:]
session = boto3.Session(aws_access_key_id="local", aws_secret_access_key="local", region_name="us-east-1")
table = session.resource("dynamodb", endpoint_url=endpoint).Table(table_name)

EVERYTHING = {
    "text": '"a\\b"\n\0é日本🙂',
    "empty": "",
    "widest": 1 - 10**38,
    "unsigned": 2**64 - 1,
    "fraction": Decimal("-0.1"),
    "tiny": Decimal("1.5e-100"),
    "bytes": bytes(range(256)),
    "yes": True,
    "no": False,
    "strings": {"", "a,]", "é"},
    "numbers": {-(2**63), 0, 7},
    "blobs": {b"\0", b"\xff\xfe"},
    "list": [{"nothing": None, "bytes": b"\1\2", "set": {3, 4}, "mixed": ["x", -1, True, None, [5]]}],
    "map": {"a.b": [], "ключ": ["v"]},
    "time": "2024-02-29T12:00:00.500000000Z",
}


def key(writer):
    return {"PK": "ALL#C%23", "SK": f"BY#{writer}"}


for writer in writers:
    found = table.get_item(Key=key(writer), ConsistentRead=True)["Item"]
    # Python takes True for 1, so the booleans are checked by identity too.
    if found != key(writer) | EVERYTHING or found["yes"] is not True or found["no"] is not False:
        sys.exit(f"boto3 reads the item of `{writer}` as {found}")

# As Python programs write them: None as NULL, and a time by isoformat().
table.put_item(Item=key("boto3") | EVERYTHING | {"absent": None, "time": "2024-02-29T13:00:00.500000+01:00"})
