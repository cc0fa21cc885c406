import type { Behaviour, Patterns, ProgramTable } from "@/lib/core/actions/shell/program-call";
import {
  builds,
  deletes,
  files,
  installsSoftware,
  oneOf,
  opaque,
  publishesPackage,
  read,
  removesSoftware,
  rewrites,
  touchAll,
} from "@/lib/core/actions/shell/behaviours";
import { fork, literal } from "@/lib/core/actions/shell/scope";
import { isRoutineTask } from "@/lib/core/actions/shell/task-names";
import { everyTask, taskOrProgram } from "@/lib/core/actions/shell/tasks";
import { commandFrom, runs, withOnly } from "@/lib/core/actions/shell/wrapping";
import { servesFiles } from "./file-servers";
import { runsPackage } from "./javascript";

const PIP: Patterns = {
  "list|show|freeze|check|index|search|inspect|debug|help|hash|tree, cache dir|info|list, config list|get, install --dry-run":
    read,
  "install --user|--system|--break-system-packages|--root|--prefix, config": installsSoftware,
  uninstall: deletes("Uninstalls {all|Python packages}."),
  "install|download|wheel|compile|sync, cache purge|remove": builds,
};

/** In Hatch's `docs:mkdocs`, the first word only picks an environment, in which any program can be run. */
const runsTaskOrProgram = withOnly("-e --env --environment -q --quiet -v --verbose --frozen --locked", (call) => {
  const [first, ...others] = call.rest;
  const name = call.program === "hatch" ? first?.text.replace(/^[\w.-]*:/, "") : undefined;
  if (!first || name === undefined || isRoutineTask(name)) return taskOrProgram(call);
  const args = call.args.with(first.index, { ...first, text: name });
  return taskOrProgram({ ...call, args, rest: [{ ...first, text: name }, ...others] });
});

const runsInEnvironment: Behaviour = (given) => {
  // Whether `--project` changes the folder differs from tool to tool.
  const call = given.options.has("--project") ? { ...given, scope: fork(given.scope, { mayHaveMoved: true }) } : given;
  const command = commandFrom(call);
  const isModule = /^(?:-m|--module)$/.test(call.rest[0]?.after ?? "");
  if (!isModule && !command[0]?.text.endsWith(".py"))
    return (/^(?:uv|poetry)$/.test(call.program) ? runs() : runsTaskOrProgram)(call);
  call.run.command([literal("python"), ...(isModule ? [literal("-m")] : []), ...command], fork(call.scope), call.stdin);
  return [];
};

/** It runs the `conf.py` of its source, so that too has to be the project's. */
const buildsDocs: Behaviour = (call) => {
  const findings = builds(call);
  const folders = [...call.rest, ...call.options.values("-c")];
  call.scope.history.during("keeps", () => findings.push(...touchAll("append", folders, call)));
  return findings;
};

export const PYTHON: ProgramTable = {
  pip: { valueFlags: "-r -c -e -i --index-url", outputFlags: "-t --target -d --dest", does: PIP },
  "uv poetry pdm pipenv hatch rye flit pixi maturin": {
    valueFlags: "-e --env --environment --with --python -p --extra --group --package --env-file",
    folderFlags: "--directory --project",
    does: {
      "publish --dry-run": read,
      "publish|upload": publishesPackage,
      pip: oneOf(PIP),
      "tool run": runsPackage,
      run: runsInEnvironment,
      "show|list|tree|check|graph|search|info|about|outdated|status, env|python|tool info|list|show|find|dir, cache dir|list, config --list":
        read,
      "self|tool|config, python install|uninstall": installsSoftware,
      "install|sync|add|remove|uninstall|lock|update|build|init|new|venv|export|version|requirements|test|fmt|lint|format|develop, env use|create, python pin, cache clean|prune":
        builds,
    },
  },
  uvx: { valueFlags: "--with --python", namesOwnFiles: true, does: runsPackage },
  pipx: {
    does: { "list|environment": read, run: runsPackage, "uninstall*": removesSoftware, "...": installsSoftware },
  },
  "virtualenv venv": { namesOwnFiles: true, does: builds },
  "conda mamba micromamba": {
    valueFlags: "-n --name -p --prefix -c --channel -f --file",
    dryRun: "--dry-run",
    does: {
      "list|info|search|doctor, env list|export, config --show*": read,
      "activate|deactivate|create, env create": builds,
      run: runs(),
      "remove|uninstall|clean, env remove": removesSoftware,
      "...": installsSoftware,
    },
  },
  stubgen: { outputFlags: "-o --output", does: builds },
  uvicorn: { folderFlags: "--app-dir", does: builds },
  "gunicorn hypercorn": { folderFlags: "--chdir", does: builds },
  fastapi: { does: { dev: builds } },
  "http.server": { valueFlags: "-b --bind -d --directory", does: servesFiles },
  "sphinx sphinx-build": { valueFlags: "-b -M -c -D -A -j -t", outputFlags: "-w", does: buildsDocs },
  twine: { does: { check: read, "upload|register": publishesPackage } },
  "pytest py.test unittest nosetests nose2 behave doctest py_compile compileall build pip-compile pip-sync pyinstaller cython sphinx-apidoc pdoc mutmut":
    {
      outputFlags: "--basetemp --junitxml",
      does: builds,
    },
  "tox nox": {
    valueFlags: "-e -s --session",
    does: (call) =>
      call.options.values("-e", "-s", "--session").some(({ text }) => /release|publish|deploy|upload/.test(text))
        ? publishesPackage(call)
        : builds(call),
  },
  "invoke inv poe": everyTask,
  coverage: {
    does: {
      "run -m": (call) =>
        /^(?:pytest|unittest)$/.test(call.rest[0]?.text ?? "") ? builds(call) : opaque("Runs the module {1}.")(call),
      "report|html|xml|json|combine|erase|lcov": builds,
    },
  },
  "mypy pyright basedpyright pyre pyrefly pytype ty deptry lint-imports interrogate pip_audit flake8 pylint pyflakes pycodestyle pydocstyle vulture radon pipdeptree pydoc site sysconfig yamllint":
    read,
  "json.tool": { valueFlags: "--indent", does: files("write", "all but first") },
  "black isort autopep8 yapf autoflake pyupgrade docformatter codespell": {
    does: { "--check|--check-only|--diff": read, "...": rewrites },
  },
  "ruff sqlfluff": { does: { "check|lint --fix, format|fix": rewrites, "...": builds } },
  mkdocs: { does: { "build|serve|new": builds, "gh-deploy": publishesPackage } },
  "jupyter nbconvert": {
    does: {
      "--execute": opaque("Runs a notebook, and Sayso can't see what is in it."),
      "kernelspec|server|notebook list": read,
      nbconvert: builds,
    },
  },
};
