// Python that is unknown only for the code that it loads can do no more to files than a build, which loads that code too.
import { allOfKind, type Token } from "@/lib/core/actions/code/tokens";
import { isStandardModule } from "@/lib/core/actions/facts/python-modules";
import { splitName, wordSet } from "@/lib/core/actions/word-set";

/** What the functions of an unlisted module are called that put files in another place, or start a program that could. */
const MOVES_FILES = wordSet(`
  move mv rename relocate copy cp copyfile copytree link symlink hardlink ln swap sync rsync mirror backup restore archive
  extract extractall unpack unzip untar download clone checkout stash merge install remove rm delete unlink trash clean
  cleanup run call sh bash shell cmd command invoke task local git repo fs plumbum pexpect fabric`);

/** Python's own modules for files, programs and code, beyond those that a file can take the place of. */
const OF_PYTHON = wordSet(`
  posix pty runpy code codeop pdb bdb cProfile profile trace doctest pydoc imp zipimport marshal multiprocessing venv
  ensurepip pip setuptools distutils zipapp compileall py_compile dbm shelve mailbox ftplib pipes webbrowser site`);

/** One of the project's, or an installed package. */
export function mayBeTrusted(module: string): boolean {
  return !isStandardModule(module) && !OF_PYTHON.has(module) && !module.startsWith("_");
}

export function namesMovingFiles(tokens: Token[]): boolean {
  return allOfKind("name", tokens).some(({ text }) => splitName(text).some((word) => MOVES_FILES.has(word)));
}
