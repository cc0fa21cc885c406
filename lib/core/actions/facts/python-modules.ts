import { wordSet } from "@/lib/core/actions/word-set";

/** Those that a file of the same name can take the place of. */
export const STANDARD_MODULES =
  wordSet(`__future__ annotationlib argparse array ast asyncio base64 binascii bisect bz2 calendar cmath codecs
  collections colorsys compression concurrent configparser contextlib contextvars copy copyreg csv ctypes dataclasses
  datetime decimal difflib dis email encodings enum fcntl filecmp fileinput fnmatch fractions functools genericpath getopt
  getpass gettext glob graphlib grp gzip hashlib heapq hmac html http importlib inspect io ipaddress json keyword linecache
  locale logging lzma math mimetypes mmap msvcrt nt ntpath numbers opcode operator org os pathlib pickle pkgutil platform
  plistlib posixpath pprint pyexpat queue quopri random re reprlib secrets select selectors shlex shutil signal socket
  sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string struct subprocess sysconfig tarfile tempfile
  textwrap threading timeit token tokenize tomllib traceback types typing unicodedata unittest urllib uuid warnings
  weakref winreg xml zipfile zlib zoneinfo`);

const BUILT_IN = wordSet("builtins errno gc itertools sys time");

export function isStandardModule(name: string): boolean {
  return STANDARD_MODULES.has(name) || BUILT_IN.has(name);
}
