import type { Behaviour, ProgramTable } from "@/lib/core/actions/shell/program-call";
import {
  builds,
  changes,
  deletes,
  deploys,
  installsSoftware,
  migrates,
  oneOf,
  opaque,
  publishes,
  publishesPackage,
  read,
  removesSoftware,
  resetsDatabase,
  reveals,
  rewrites,
  signsIn,
  unfamiliar,
} from "@/lib/core/actions/shell/behaviours";
import { fork, literal } from "@/lib/core/actions/shell/scope";
import { everyTask, firstTask, firstTaskAndMore, readTask } from "@/lib/core/actions/shell/tasks";
import { commandFrom, joined, runs, runsAs, runsUnfollowed, withOnly } from "@/lib/core/actions/shell/wrapping";
import { runsOwnProgram } from "./own-programs";
import { unlessForTests } from "./test-databases";

const GO_TOOL =
  /^(?:golang\.org\/x\/(?:tools|vuln)\/cmd\/(?:goimports|stringer|deadcode|govulncheck)|honnef\.co\/go\/tools\/cmd\/staticcheck|mvdan\.cc\/gofumpt|gotest\.tools\/gotestsum|go\.uber\.org\/mock\/mockgen|github\.com\/(?:golangci\/golangci-lint(?:\/v2)?\/cmd\/golangci-lint|sqlc-dev\/sqlc\/cmd\/sqlc|a-h\/templ\/cmd\/templ))(?:@[\w.-]+)?$/;

/** `go tool` runs what the project has declared. `go run` fetches anything, so it takes a well-known tool's whole path. */
const runsGoTool: Behaviour = (call) => {
  const [target, ...args] = commandFrom(call);
  const name = /([\w-]+)(?:@[\w.-]+)?$/.exec(target?.text.slice(-100) ?? "")?.[1] ?? "";
  const isDeclared = call.words[0] === "tool" && target?.text === name && call.run.knowsProgram(name);
  if (!target?.known || !(isDeclared || GO_TOOL.test(target.text))) return runsOwnProgram(call);
  call.run.command([{ ...literal(name), isPackage: true }, ...args], fork(call.scope), call.stdin);
  return builds(call);
};

const withdraws = publishes("Withdraws a published version, which others may depend on.");

const pushesImage = changes("Publishes an image to a registry.");

/** Maven's `install` only copies to a cache, unlike make's. */
const mavenGoals: Behaviour = (call) =>
  call.options.has("--publish*", "-Dspring-boot.build-image.publish", "-Dquarkus.container-image.push")
    ? pushesImage(call)
    : call.rest.length === 0
      ? builds(call)
      : call.rest.flatMap((goal) => {
          if (/^(?:jib:build|(?:.*:)?jib)$/.test(goal.text)) return pushesImage(call);
          if (
            /^(?:(?:[\w:-]*:)?(?:bootRun|quarkusDev|(?:ksp|kapt)\w*Kotlin)|spring-boot:run|quarkus:dev|jacoco:\w+|install|publishToMavenLocal|installDist|wrapper|site|dependency:(?:tree|list|analyze|resolve|go-offline)|help:.*|versions:display.*|(?:spotless|spring-javaformat):apply|spotlessApply|apiDump|dependencyInsight)$/.test(
              goal.text,
            )
          )
            return builds(call);
          return /^(?:deploy|release:perform|publish\w*)$/.test(goal.text)
            ? publishesPackage(call)
            : readTask(call, goal);
        });

/** `mix do compile + test` runs each in turn. Older versions put commas between them. */
const mixEach: Behaviour = ({ tail, run, scope }) => {
  const commands = [[literal("mix")]];
  for (const arg of tail) {
    const text = arg.text.replace(/^\+$|,$/, "");
    if (text !== "") commands.at(-1)?.push({ ...arg, text });
    if (text !== arg.text) commands.push([literal("mix")]);
  }
  for (const command of commands) run.command(command, fork(scope));
  return [];
};

const cargoSubcommands = oneOf({
  "--config": opaque("Runs cargo with settings that can change what it runs."),
  "publish|release --dry-run, tree|metadata|search|info|version|audit|outdated|deny|locate-project|pkgid|verify-project|help, install --list, --list $":
    read,
  "publish|release": publishesPackage,
  yank: withdraws,
  "login|logout|owner": signsIn,
  "install|uninstall": installsSoftware,
  "run|r": runsOwnProgram,
  "make|xtask": withOnly("", firstTaskAndMore),
  "hack|miri|leptos|component|pgrx": oneOf({ "build|check|test|clippy|nextest|doc": builds }),
  tauri: runsAs("tauri"),
  sqlx: runsAs("sqlx"),
  "zigbuild, fuzz list|build|check": builds,
  [`build|b|check|c|test|t|bench|clippy|fmt|doc|d|clean|fix|add|remove|rm|update|fetch|new|init|package|vendor|nextest|
    expand|rustc|rustdoc|generate-lockfile|llvm-cov|tarpaulin|machete|udeps|insta|sort|shear|mutants|semver-checks|bloat`]:
    builds,
});

export const BUILD_TOOLS: ProgramTable = {
  "make gmake": {
    valueFlags: "-f --file -I",
    folderFlags: "-C --directory",
    dryRun: "-n --dry-run --just-print -q",
    does: {
      "--eval|-E": opaque("Runs make rules that are given on the command line."),
      "install|uninstall": installsSoftware,
      "...": (call) =>
        call.stdin || call.options.values("-f", "--file").some(({ text }) => /^[/~-]|\.\./.test(text))
          ? opaque("Runs a makefile from outside the project.")(call)
          : everyTask(call),
    },
  },
  "just task mage": {
    does: { "-l|--list|--summary|--show|--dry-run|--list-all": read, "...": firstTaskAndMore },
  },
  "melos bb": {
    does: {
      "list|tasks": read,
      "bootstrap|bs $": builds,
      exec: runsUnfollowed,
      version: (call) =>
        (call.program === "melos" ? changes("Raises the packages' versions, and tags a release.") : read)(call),
      // Babashka runs a file of that name.
      "*.*|*/*": unfamiliar,
      run: withOnly("", firstTaskAndMore),
      "...": withOnly("", firstTaskAndMore),
    },
  },
  rush: { does: { "build|rebuild|test|check|install|update": builds } },
  wire: { does: { "$, gen|check|diff|./*": builds } },
  "scala-cli": { does: { "* *://*": unfamiliar, "compile|test|fmt|doc": builds } },
  tuist: {
    outputFlags: "--result-bundle-path",
    does: { "--remote": unfamiliar, "generate|build|test|install|clean|graph": builds },
  },
  "xcbeautify xcpretty benchstat": {
    outputFlags: "-o --output --report-path",
    does: { "-f|--formatter": unfamiliar, "...": read },
  },
  "xcode-select": (call) => (/^(?:-p|--print-path)$/.test(joined(call.args).text) ? read : unfamiliar)(call),
  plutil: {
    does: (call) => (/^-(?:lint|p)(?: [^-]\S*)+$/.test(joined(call.args).text) ? read : unfamiliar)(call),
  },
  "srb steep tapioca packwerk": { does: { "tc|typecheck|check|validate|stats|gem|gems|dsl": builds } },
  templ: { does: { "-cmd|--cmd": runsUnfollowed, "generate|fmt": builds } },
  "oapi-codegen gqlgen moq counterfeiter": { outputFlags: "-o -out", does: builds },
  "controller-gen": (call) => (call.args.some(({ text }) => /=(?:[/~]|\.\.)/.test(text)) ? unfamiliar : builds)(call),
  sqlc: { does: { "generate|compile|vet|diff|init": builds } },
  gopls: { does: { "check|definition|references|symbols|implementation|workspace_symbol|version": read } },
  trunk: { does: { "build|serve|watch|check|fmt|clean": builds } },
  cross: { does: { "build|check|test|clippy": builds } },
  "ast-grep": {
    valueFlags: "-p --pattern -r --rewrite -l --lang",
    does: {
      "run|scan -U|--update-all|-i|--interactive": rewrites,
      "-U|--update-all|-i|--interactive": rewrites,
      "...": read,
    },
  },
  "ninja scons ant sbt lein mill rebar3": { valueFlags: "-j -f -t", folderFlags: "-C", does: everyTask },
  "mvn mvnw mvnd gradle gradlew": {
    valueFlags: "-pl -P -f -s -x -T --tests --configuration --dependency",
    folderFlags: "-p --project-dir",
    does: mavenGoals,
  },
  cmake: {
    valueFlags: "-S -G -D --target -t --config",
    outputFlags: "-B --build",
    does: (call) => {
      if (call.options.has("-E", "-P")) return opaque("Runs a command or script through cmake.")(call);
      if (call.options.has("--install")) return installsSoftware(call);
      return [...builds(call), ...call.options.values("--target", "-t").flatMap((target) => readTask(call, target))];
    },
  },
  meson: { does: { "setup|compile|test|configure|introspect|init": builds, install: installsSoftware } },
  "bazel bazelisk buck2 pants": {
    does: {
      "query|cquery|aquery|info|version|targets": read,
      "build|test|coverage|fetch|clean|lint|fmt|check": builds,
      run: runsOwnProgram,
    },
  },
  [`gcc g++ cc c++ clang clang++ gfortran nvcc as ld rustc javac kotlinc scalac swiftc ghc ocamlopt tcc ldc2 dmd fpc gnatmake ocamlc erlc elixirc mcs csc emcc protoc
    flatc bison flex yacc nasm ar ranlib ctest ctags doxygen autoconf automake autoreconf aclocal libtoolize gcov lcov
    genhtml gcovr pdflatex xelatex lualatex latexmk bibtex tectonic typst wasm-opt xcodegen mockgen mockery
    stringer swag gotestsum ginkgo rspec cucumber phpunit paratest pest behat busted bats prove javadoc`]: {
    outputFlags: "-o",
    does: {
      "-wrapper|-fplugin|-shell-escape|--shell-escape": opaque("Has the compiler run another program."),
      "...": builds,
    },
  },
  [`shellcheck actionlint staticcheck cppcheck cpplint luacheck phpstan psalm phpcs phpmd reek hlint vale alex
    write-good jsonlint spectral checkstyle pmd detekt javap lychee editorconfig-checker revive
    golint errcheck gocyclo ineffassign deadcode htmlhint html-validate proselint textlint mdl rstcheck doc8 checkmake
    dotenv-linter statix deadnix selene jshint clj-kondo perlcritic erb-lint erb_lint erblint slim-lint deptrac periphery markdown-link-check haml-lint sqlint squawk zizmor`]:
    read,
  [`gofmt goimports gofumpt rustfmt clang-format clang-tidy shfmt stylua ktlint scalafmt swiftformat swiftlint rubocop
    standardrb php-cs-fixer phpcbf pint google-java-format ormolu nixfmt alejandra taplo typos buildifier
    yamlfmt mdformat astyle uncrustify perltidy fourmolu ocamlformat cljfmt csharpier ktfmt rufo djlint golines treefmt
    swift-format rector oxfmt run-clang-tidy`]: rewrites,
  "golangci-lint": builds,
  air: { does: (call) => (call.args.length === 0 ? builds : unfamiliar)(call) },
  yard: { outputFlags: "-o --output-dir", does: { "-e|--load": unfamiliar, "$, doc|stats": builds } },
  "i18n-tasks": { does: { "health|missing|unused|find": read, normalize: builds } },
  importmap: { does: { "audit|outdated|json": read, "pin|unpin": builds } },
  jar: (call) => (/^(?:-?tv?f|--list)$/.test(call.args[0]?.text ?? "") ? read : unfamiliar)(call),
  codesign: (call) =>
    (/^(?:(?:-dv*|-v+|--verify|--display|--deep|--strict) )+[^-]\S*$/.test(joined(call.args).text) ? read : unfamiliar)(
      call,
    ),
  java_home: { does: { "--exec": unfamiliar, "...": read } },
  cargo: {
    valueFlags: "-p --package --features --target --bin --manifest-path",
    outputFlags: "--target-dir",
    does: (call) =>
      cargoSubcommands({ ...call, rest: call.rest.filter(({ text }, index) => index > 0 || !text.startsWith("+")) }),
  },
  go: {
    outputFlags: "-o",
    folderFlags: "-C",
    does: {
      "-exec|-toolexec|-vettool": opaque("Has go run another program."),
      "env -w|-u, install": installsSoftware,
      "version|env|list|doc|vet|help, mod graph|why|verify, tool nm|objdump": read,
      "build|test|fmt|fix|generate|get|mod|work|clean, tool cover|pprof|vet": builds,
      tool: runsGoTool,
      run: runsGoTool,
    },
  },
  dotnet: {
    outputFlags: "-o --output",
    does: {
      "nuget push": publishesPackage,
      "publish -p:PublishProfile*|-p:DeployOnBuild*, publish /p:PublishProfile*|/p:DeployOnBuild*":
        deploys("Publishes the app."),
      "publish -p:ContainerRegistry*, publish * -p:ContainerRegistry*": pushesImage,
      "publish /p:ContainerRegistry*, publish * /p:ContainerRegistry*, publish * * /p:ContainerRegistry*": pushesImage,
      msbuild: runsAs("msbuild"),
      "nuget delete": withdraws,
      "user-secrets list": reveals("Prints the project's secrets."),
      "user-secrets clear|remove": deletes("Deletes secrets of the project, which git has no copy of."),
      "ef database drop": resetsDatabase,
      "ef database update": migrates,
      "tool|workload install|update|uninstall": installsSoftware,
      "--info|--list-sdks|--list-runtimes, list, * list, ef migrations list|script": read,
      csharpier: runsAs("csharpier"),
      "watch test|build, build-server shutdown": builds,
      "build|test|restore|clean|format|pack|publish|new|add|remove|sln, tool restore, ef migrations add": builds,
    },
  },
  "bundle bundler": {
    does: {
      exec: runs(),
      "list|show|info|outdated|check|platform|doctor|audit|version": read,
      "$, install|update|add|remove|lock|init|clean|binstubs|cache|gem": builds,
    },
  },
  gem: {
    does: {
      push: publishesPackage,
      yank: withdraws,
      "list|search|info|contents|which|env|environment|outdated|dependency|specification": read,
      "build|unpack|fetch": builds,
      "uninstall|cleanup": removesSoftware,
      "install|update": installsSoftware,
      owner: changes("Changes who owns the gem {1}."),
    },
  },
  composer: {
    does: {
      "global|self-update": installsSoftware,
      "show|info|outdated|validate|why|why-not|depends|licenses|audit|search|diagnose|status|check-platform-reqs": read,
      "install|update|require|remove|dump-autoload|dumpautoload|init|clear-cache": builds,
      "run|run-script": firstTask,
      exec: runs(),
      "...": firstTask,
    },
  },
  mix: {
    does: {
      "hex.publish": publishesPackage,
      "ecto.drop|ecto.reset|ash.reset": resetsDatabase,
      "ecto.migrate|ecto.setup|ecto.create|ash.setup|ash.migrate": unlessForTests(migrates),
      "ecto.rollback": migrates,
      "ecto.migrations|hex.audit|hex.search": read,
      do: mixEach,
      "phx.server|phx.digest|assets.setup|deps|deps.*|credo|dialyzer|new|phx.gen.*|ecto.gen.*|phx.routes|hex.outdated|hex.info|xref":
        builds,
      "...": firstTask,
    },
  },
  "dart flutter fvm": {
    does: {
      "pub publish --dry-run, doctor|devices|analyze|info, pub outdated|deps": read,
      "pub publish": publishesPackage,
      flutter: runsAs("flutter"),
      dart: runsAs("dart"),
      "run build_runner, pub run build_runner": builds,
      "test|build|format|fix|compile|create|clean|doc|gen-l10n, pub get|add|remove|upgrade": builds,
    },
  },
  swift: {
    does: {
      "build|test|format, package resolve|update|init|clean|reset|describe|show-dependencies|dump-package": builds,
    },
  },
  xcodebuild: {
    does: { "-exportArchive|-allowProvisioningUpdates, install": changes("Signs or installs the app."), "...": builds },
  },
  pod: {
    does: {
      "trunk|repo push": publishesPackage,
      "trunk delete": withdraws,
      "search|list|outdated|env": read,
      "install|update|init|deintegrate, lib|spec lint": builds,
    },
  },
  "cabal stack dune opam nimble shards crystal zig v gleam elm lake conan vcpkg luarocks wasm-pack forge": {
    does: {
      "upload|publish": publishesPackage,
      "list|info|search|show|outdated|path|version|env|freeze": read,
      "build install|run": runsOwnProgram,
      "build|build-exe|build-lib|test|runtest|bench|check|clean|fmt|format|haddock|doc|docs|spec|make|init|new|configure|compile":
        builds,
    },
  },
  buf: {
    does: { push: publishesPackage, "lint|breaking|ls-files": read, "build|generate|format, dep|mod update": builds },
  },
  "hugo jekyll zola mdbook hexo quarto": {
    outputFlags: "-d --destination",
    does: {
      "deploy|publish": deploys("Publishes the site."),
      "$, build|serve|server|new|generate|check|test|render|preview|clean|list|config|init": builds,
    },
  },
};
