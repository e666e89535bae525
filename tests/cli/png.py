"""Just enough PNG for the tests of previews.

png.py write WIDTH R G B A   prints a picture of one row, all in that colour
png.py read                  prints the RGB picture on stdin as "R,G,B R,G,B", a row to a line
"""

import struct
import sys
import zlib

SIGNATURE = b"\x89PNG\r\n\x1a\n"


def chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def write(width: int, *colour: int) -> bytes:
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, 1, 8, 6, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(b"\0" + bytes(colour) * width))
    return SIGNATURE + header + pixels + chunk(b"IEND", b"")


def predict(method: int, left: int, above: int, corner: int) -> int:
    paeth = min(left, above, corner, key=lambda near: abs(left + above - corner - near))
    return (0, left, above, (left + above) // 2, paeth)[method]


def read(png: bytes) -> None:
    width, height = struct.unpack(">II", png[16:24])
    data = iter(zlib.decompressobj().decompress(png[png.index(b"IDAT") + 4 :]))
    # Each row starts with a black pixel that is not printed.
    above = [0] * 3 * (width + 1)
    for _ in range(height):
        method, row = next(data), [0, 0, 0]
        for at in range(3 * width):
            row.append((next(data) + predict(method, row[at], above[at + 3], above[at])) % 256)
        print(*(",".join(map(str, row[at : at + 3])) for at in range(3, len(row), 3)))
        above = row


if sys.argv[1] == "write":
    sys.stdout.buffer.write(write(*map(int, sys.argv[2:])))
else:
    read(sys.stdin.buffer.read())
