import { worded } from "@/lib/core/actions/findings";
import { byVerb, verbTool } from "@/lib/core/actions/shell/by-verb";
import type { Behaviour, Patterns, ProgramTable } from "@/lib/core/actions/shell/program-call";
import {
  both,
  builds,
  changes,
  deletes,
  migrates,
  opaque,
  publishesPackage,
  read,
  resetsDatabase,
  reveals,
} from "@/lib/core/actions/shell/behaviours";
import { choosesOnlyTestData } from "@/lib/core/actions/shell/production";
import type { Arg } from "@/lib/core/actions/shell/scope";
import { everyTask, firstTask } from "@/lib/core/actions/shell/tasks";
import { namesProduction } from "@/lib/core/actions/verbs";
import { unlessForTests } from "./test-databases";

const rollsBack = deletes("Undoes database migrations, which can drop tables and columns.");
const prepares = unlessForTests(migrates);
const runsAppCode = opaque("Runs code inside the app, which Sayso can't see.");

/** A shadow database is emptied to replay migrations there, whichever database is given as that. */
const resetsShadowDatabase: Behaviour = ({ options, scope }) => {
  const variables = [...scope.variables].filter(([name]) => /shadow/i.test(name)).map(([, value]) => value);
  const isScratch = ({ text }: Arg): boolean =>
    /^docker:|mode=memory/.test(text) ||
    (/shadow|scratch|(?<![a-z])(?:te?mp|test)(?![a-z])/i.test(text.replace(/^\w+:\/\/[^/]*|\?.*/g, "")) &&
      !namesProduction(text));
  return [...options.values("--shadow-database-url", "--dev-url"), ...variables].every(isScratch)
    ? []
    : worded("erases-data", "Empties its shadow database, and the one given is not named as a scratch database.");
};

const DJANGO: Patterns = {
  "check|showmigrations|sqlmigrate|sqlflush|diffsettings|inspectdb|show_urls|help|version|dumpdata, migrate --plan|--check":
    read,
  "test|makemigrations|startapp|startproject|runserver|makemessages|compilemessages|squashmigrations|collectstatic":
    builds,
  "flush|reset_db": resetsDatabase,
  "migrate * zero": rollsBack,
  "migrate|loaddata": prepares,
  "createsuperuser|changepassword|clearsessions|sendtestemail": changes("Changes the app's data with {command}."),
  "shell|shell_plus|dbshell": runsAppCode,
};

const RAILS_TASKS: Patterns = {
  "db:migrate:status|db:version|notes $, -T|--tasks": read,
  "db:drop*|db:reset|db:purge*|db:truncate_all|db:schema:load|db:setup|db:migrate:reset|db:seed:replant":
    resetsDatabase,
  "db:rollback*|db:migrate:down|db:migrate:redo": rollsBack,
  "db:schema:dump $": builds,
  "db:test:prepare|db:test:load_schema $": (call) => (choosesOnlyTestData(call) ? builds : migrates)(call),
  "db:create|db:migrate|db:prepare|db:seed": (call) =>
    (call.rest.every(({ text }) => /^(?:db:(?:create|migrate|prepare|seed)|RAILS_ENV=\w+)$/.test(text))
      ? prepares
      : migrates)(call),
  "db:*": migrates,
};

/** Database migration tools, and the web frameworks that have one built in. */
export const MIGRATIONS: ProgramTable = {
  prisma: {
    valueFlags: "--schema --name --shadow-database-url",
    dryRun: "--help",
    does: {
      "migrate reset, db push --force-reset|--accept-data-loss": resetsDatabase,
      "migrate diff": both(read, resetsShadowDatabase),
      "migrate dev --create-only": both(builds, resetsShadowDatabase),
      "migrate status, validate|version|debug": read,
      "generate|format|init, db pull": builds,
      "migrate, db push|seed|execute": migrates,
    },
  },
  // MongoDB's tool of the same name is read by its verbs.
  atlas: {
    ...verbTool(
      {
        "--dry-run|--dryrun, schema inspect": both(read, resetsShadowDatabase),
        "migrate|schema diff|lint|validate": both(builds, resetsShadowDatabase),
        "...": both(byVerb, resetsShadowDatabase),
      },
      "--dev-url",
    ),
    dryRun: "--help",
  },
  "drizzle-kit": {
    does: { "generate|generate:*|introspect|pull|export": builds, check: read, "push|push:*|migrate": migrates },
  },
  "knex sequelize sequelize-cli typeorm mikro-orm": {
    does: {
      "*:status|*:list|*:show|*:log|*:currentVersion|*:pending": read,
      "db:drop|schema:drop|*:fresh": resetsDatabase,
      "*:rollback|*:down|*:undo|*:undo:all|*:revert": rollsBack,
      "init|*:make|*:generate|migration:create|entity:create": builds,
      "migrate:*|migration:*|db:*|seed:*|schema:*": migrates,
    },
  },
  alembic: {
    valueFlags: "-c -m -x",
    does: {
      "current|history|heads|branches|show|check, --sql": read,
      "revision|init|merge": builds,
      downgrade: rollsBack,
      "upgrade|stamp": migrates,
    },
  },
  "flyway liquibase dbmate sqitch goose migrate sql-migrate db-migrate node-pg-migrate phinx": {
    valueFlags: "-path -database -dir -source -url",
    does: {
      "info|status|validate|history|diff|version|log|plan|verify|*SQL|*-sql, * * status|version $": read,
      "new|create|add|init|dump": builds,
      "clean|drop|dropAll|drop-all|reset": resetsDatabase,
      "down|undo|rollback*|revert|redo": rollsBack,
      "up|migrate": prepares,
      "...": migrates,
    },
  },
  "diesel sqlx sea-orm-cli hasura": verbTool({
    "migration|migrate generate|add|create, print-schema|prepare": builds,
    "migration|migrate run": prepares,
    "migration|migrate apply|redo": migrates,
  }),
  dbt: {
    does: {
      "compile|parse|deps|clean|docs|init": builds,
      "ls|list|debug|show|test, source freshness": read,
      "run|build|seed|snapshot|run-operation": migrates,
    },
  },
  "manage.py django-admin": { does: DJANGO },
  flask: {
    valueFlags: "--app -A",
    does: {
      "routes, db current|history|heads|show|check": read,
      "run, db init|migrate|revision": builds,
      "db downgrade": rollsBack,
      "db upgrade|stamp": migrates,
    },
  },
  rake: { does: { ...RAILS_TASKS, "release $": publishesPackage, "...": everyTask } },
  rails: {
    does: {
      ...RAILS_TASKS,
      "credentials:show|credentials:fetch|encrypted:show": reveals("Prints the app's credentials."),
      "console|c|runner|r|dbconsole|db": runsAppCode,
      "test|t|generate|g|new|server|s": builds,
      "...": everyTask,
    },
  },
  "artisan console symfony": {
    does: {
      "config:show|debug:dotenv, secrets:list --reveal": reveals("Prints the app's settings, secrets included."),
      "*:list|*:status|list|about|debug:*|lint:*|*:validate|*:show, migrate --pretend": read,
      "migrate:fresh|migrate:refresh|migrate:reset|db:wipe|doctrine:*:drop|doctrine:fixtures:load": resetsDatabase,
      "key:generate --show": reveals("Prints a new key for the app."),
      "key:generate": deletes("Replaces the app's key in .env, so that what it encrypted can no longer be read."),
      "migrate:rollback": rollsBack,
      "migrate|db:seed|doctrine:migrations:migrate|doctrine:database:create": prepares,
      "doctrine:schema:update": migrates,
      "make:*|view:*|config:cache|config:clear|route:cache|route:clear|event:clear|ide-helper:generate": builds,
      tinker: runsAppCode,
      "...": firstTask,
    },
  },
};
