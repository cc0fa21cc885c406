// The modules and names by which Python is judged.
import type { Access } from "@/lib/core/actions/file-access";
import type { PatternTable } from "@/lib/core/actions/pattern-table";
import { wordSet, wordsOf } from "@/lib/core/actions/word-set";

/** These only compute, and never take a string for code. */
export const PLAIN_MODULES = wordSet(`
  __future__ abc array ast base64 binascii bisect calendar cmath collections colorsys copy csv dataclasses datetime
  decimal difflib enum errno fnmatch fractions functools glob graphlib hashlib heapq hmac html ipaddress itertools
  json keyword locale math numbers platform pprint queue random re reprlib secrets shlex stat statistics string struct
  sysconfig textwrap time tomllib traceback typing unicodedata uuid warnings weakref zlib zoneinfo`);

/** These compute as a rule. Some of their functions write files, and some run a string. */
export const LIBRARIES = wordSet(`
  argparse configparser contextlib dis inspect logging tokenize types unittest xml
  numpy scipy pandas sympy mpmath matplotlib mpl_toolkits seaborn sklearn torch jax xarray astropy networkx
  yaml toml tomli dateutil pytz packaging pydantic attr attrs jinja2 markdown bs4 pytest django docutils sphinx pygments
  astroid click rich tabulate tqdm polars statsmodels PIL typing_extensions more_itertools
  marshmallow hypothesis regex pylint jsonschema sqlparse tomlkit libcst pyparsing`);

function membersOf(table: Record<string, string>): ReadonlySet<string> {
  return new Set(Object.entries(table).flatMap(([module, names]) => wordsOf(names).map((name) => `${module}.${name}`)));
}

/** Of these, only the members below may be used. */
export const GUARDED_MODULES = wordSet(
  "os sys io gc shutil pathlib tempfile gzip codecs operator urllib importlib signal subprocess requests httpx asyncio zipfile sqlite3",
);

export const HARMLESS_MEMBERS = membersOf({
  os: `getcwd listdir scandir walk sep linesep pathsep name cpu_count sched_getaffinity getpid getuid stat lstat urandom
    access R_OK W_OK X_OK fspath readlink uname PathLike`,
  "os.path": `join exists lexists isfile isdir islink isabs abspath realpath relpath normpath basename dirname split splitext
    getsize getmtime expanduser commonpath commonprefix samefile sep`,
  sys: `argv exit stdin stdout stderr version version_info platform executable prefix base_prefix maxsize float_info byteorder
    exc_info getsizeof getrefcount getrecursionlimit setrecursionlimit getdefaultencoding implementation flags
    _xoptions warnoptions hexversion api_version abiflags exec_prefix int_info hash_info maxunicode getfilesystemencoding
    builtin_module_names stdlib_module_names dont_write_bytecode intern`,
  io: "StringIO BytesIO TextIOWrapper SEEK_SET SEEK_CUR SEEK_END",
  gc: "collect enable disable",
  shutil: "which disk_usage get_terminal_size",
  pathlib: "PurePath PurePosixPath PureWindowsPath",
  "pathlib.Path": "cwd home",
  tempfile: "mkdtemp TemporaryDirectory TemporaryFile NamedTemporaryFile gettempdir",
  gzip: "compress decompress",
  codecs: "encode decode BOM_UTF8",
  operator: "itemgetter add sub mul truediv neg eq ne lt le gt ge and_ or_ xor",
  "urllib.parse":
    "urlparse urlsplit urlunparse urljoin urlencode parse_qs parse_qsl quote quote_plus unquote unquote_plus",
  "importlib.metadata": "version PackageNotFoundError",
  subprocess: "PIPE STDOUT DEVNULL CalledProcessError TimeoutExpired",
  requests: "__version__ RequestException ConnectionError HTTPError Timeout",
  httpx: "__version__ HTTPError",
  "urllib.error": "HTTPError URLError",
  asyncio: "run sleep gather wait_for create_task Event Lock Queue Semaphore TaskGroup CancelledError TimeoutError",
  sqlite3: "sqlite_version sqlite_version_info",
  signal: "SIGINT SIGTERM SIG_IGN SIG_DFL getsignal signal",
});

/** Their names are refused elsewhere. */
export const HARMLESS_NAMESAKES = membersOf({
  re: "compile",
  regex: "compile",
  platform: "system",
  json: "dump",
  ast: "dump",
});

/** What each does to the paths that are its first arguments. */
export const FILE_FUNCTIONS = new Map<string, Access[]>([
  ["os.mkdir", ["append"]],
  ["os.makedirs", ["append"]],
  ["os.remove", ["delete"]],
  ["os.unlink", ["delete"]],
  ["os.rmdir", ["delete"]],
  ["shutil.rmtree", ["delete-tree"]],
  ["shutil.copyfile", ["read", "write"]],
]);
export const OPENS_A_FILE = wordSet("open io.open gzip.open codecs.open");

/** What each does to the path that it is called on. */
export const PATH_METHODS = new Map<string, Access>([
  ["read_text", "read"],
  ["read_bytes", "read"],
  ["write_text", "write"],
  ["write_bytes", "write"],
  ["mkdir", "append"],
  ["touch", "append"],
  ["unlink", "delete"],
  ["rmdir", "delete"],
]);

/** A library's functions that write the file which is their first argument, or with none give back the text. */
export const WRITES_ITS_ARGUMENT = wordSet("savefig to_csv to_json to_string to_markdown to_html to_latex");

export const REFUSED_BUILT_INS = wordSet(
  "eval exec compile getattr setattr delattr globals locals vars breakpoint help get_ipython",
);

/** The special names that lead nowhere but to the object's own data. */
export const PLAIN_SPECIAL_NAME = new RegExp(
  `^__(?:${wordsOf(`
    name qualname module version file doc main future all slots class bases mro annotations wrapped cause context init
    post_init new repr str format eq ne lt le gt ge hash bool len iter next contains getitem setitem call enter exit get
    add sub mul neg invert`).join("|")})__$`,
);

/** Members of any module or object that reach outside the process, or that lead to something which does. */
export const REFUSED_MEMBERS: PatternTable = {
  "a module that another has loaded": [
    /^_*(?:os|posix|nt|sys|io|shutil|pathlib|socket|subprocess|ctypes\w*|builtins|bltns|importlib|operator|pickle|codecs)$/,
    "import glob; glob.os",
  ],
  "other programs": [
    /^(?:system|popen|Popen|spawn\w*|launch|startfile|(?:\w+_)?main)$/,
    "import pytest; pytest.main()",
  ],
  "code made from text": [
    /^(?:eval|exec\w*|compile|get_type_hints|ForwardRef|import_\w+|(?:Code|Function|Lambda|File)Type)$/,
    "import typing; typing.get_type_hints(f)",
  ],
  "the interpreter's insides": [
    /^(?:modules|environb?|(?:f|gi|cr)_(?:globals|locals|builtins|back|frame)|tb_frame|getmembers\w*|getattr_static|getmodule|get_field)$/,
    "print(error.tb_frame)",
  ],
  "changing files": [
    /^(?:rmtree|l?ch(?:mod|own)|\w*link_to|copy_into|move(?:_into)?|chdir|FileIO|_builtin_open|clock_settime\w*)$/,
    "from pathlib import Path; Path('a').chmod(0)",
  ],
};

/** The same, where a library is loaded. */
export const REFUSED_IN_LIBRARIES: PatternTable = {
  "writing files": [
    /^(?:save\w*|(?=\w*write\w)\w+|imwrite|imsave|dump(?:_\w+)?|\w*memmap|\w*Writer|\w*FileHandler|handlers|sink_\w+|export\w*|print_(?:figure|png|pdf|jpe?g|svgz?|e?ps|tiff?|webp|raw)|PdfPages|nx_agraph|nx_pydot)$/,
    "import numpy; numpy.savetxt(name, rows)",
  ],
  "a file that it opens itself": [
    /^(?:(?!is_)\w+_file|(?:to|copy)file|\w+FromFile|(?:Lazy)?File|osutil|fileutil|publish_cmdline\w*)$/,
    "import click; click.open_file(name, 'w')",
  ],
  "storing a table": [
    /^(?:to_(?:sql|excel|parquet|pickle|hdf|netcdf|zarr|feather|stata|orc|xml|gbq|iceberg|clipboard)|HDFStore)$/,
    "import pandas; frame.to_sql('a', engine)",
  ],
  "loading code, or objects that can hold it": [
    /^(?:sympify|parse_expr|lambdify|autowrap|preview|unsafe_load\w*|C?(?:Unsafe)?Loader|load_library|ImportString|syspath_prepend|TestProgram|read_pickle|allow_pickle|(?:file|dict)Config|discover|loadTestsFromNames?|importorskip|Sphinx|Run|PyLinter|run_(?:pylint|pyreverse|symilar)|epylint|load_plugin\w*|cmd|distutils|f2py|cpp_extension|trust_remote_code|edit)$/,
    "import sympy; sympy.sympify(text)",
  ],
  "the network": [
    /^(?:hub|push_to_hub|from_pretrained|read_(?:sql\w*|gbq|database\w*|clipboard)|download\w*|clear_download_cache|fetch_\w+|urlopen|urlretrieve|requests|urllib|mail|email_user|slack|telegram|discord|distributed)$/,
    "import torch; torch.hub",
  ],
};

/** What a followed call gives back can do more than the call did. */
export const REFUSED_WITH: [module: string, members: RegExp][] = [
  ["zipfile", /^(?:_?extract\w*|writestr|fp)$/],
  ["asyncio", /^(?:_?get_loop|_loop)$/],
  ["requests", /^(?:connection|raw|send)$/],
  ["httpx", /^(?:stream|extensions|send)$/],
  ["urllib", /^fp$/],
];

/** Arguments and variables that make a harmless call load code, or write somewhere else. */
export const REFUSED_SETTING =
  /^(?:allow_pickle|weights_only|trust_remote_code|mmap_mode|opener|dir_fd|__\w+(?<!__all|__slots|__version)__)$/;

/** They load the project's settings, which hold its secrets and name its database and its apps. */
export const DJANGO_PROJECT = /^(?:setup|settings|get_[aw]sgi_application|(?:Async)?Client)$/;

/** They work on whichever database the settings name. */
export const DJANGO_DATA =
  /^(?:objects|_\w+_manager|connections?|management|call_command|caches?|save|delete|storage|default_storage)$/;

/** They hand out an app's models or migrations, whose methods are the project's own code. */
export const DJANGO_APPS = /^(?:apps|get_models?|get_app_configs?|model_class|loader|executor|(?:Async)?Client)$/;

/** `str.format` follows the members that a field names. */
export const FORMATS_A_SECRET = /\.(?:environb?|__globals__)[[}.!:]/;

/** A string that a library might run, load or fetch. */
export const SUSPECT_TEXT =
  /__(?:import|builtins|globals|subclasses|dict|getattribute|reduce)\w*__|\b(?:eval|exec|open|system|popen)\s*\(|\b(?:os|shutil|subprocess)\.\w|!!python|^(?!https?:\/\/(?:testserver|(?:www\.)?example\.(?:com|org))(?:\/|$))\w+:\/\//;
