import { byVerb, verbTool } from "@/lib/core/actions/shell/by-verb";
import type { Behaviour, ProgramTable } from "@/lib/core/actions/shell/program-call";
import {
  altersLive,
  builds,
  changes,
  costs,
  deploys,
  erases,
  migrates,
  opaque,
  publishes,
  read,
  resetsDatabase,
  reveals,
} from "@/lib/core/actions/shell/behaviours";
import { runsFlagRemotely, runsRemotely } from "@/lib/core/actions/shell/wrapping";
import { sqlFromFlags, sqlFromOperand } from "./sql-clients";

const deploysApp = deploys("Deploys the project with {command}.");
const showsSettings = reveals("Prints the app's settings, secrets included.");
const bindsDomain = altersLive("Changes where the domain {1} points.");
const resizes = costs("Changes the size or number of paid servers: {line}.");
const opensSession = opaque("Opens a session on the live app, where Sayso can't see what is run.");

/** A bare `vercel`, or `vercel ./site`, deploys. */
const deploysUnlessSubcommand: Behaviour = (call) =>
  /^[a-z]+$/.test(call.rest[0]?.text ?? "") ? byVerb(call) : deploysApp(call);

export const HOSTING: ProgramTable = {
  "vercel vc now": verbTool(
    {
      "env pull, pull": showsSettings,
      "env ls|list": read,
      "build|dev|init|link": builds,
      "domains buy": costs("Buys the domain {1}."),
      "domains|dns add|move, alias set": bindsDomain,
      "...": deploysUnlessSubcommand,
    },
    "--scope -t",
  ),
  "netlify ntl": verbTool({
    "env:get|env:list": showsSettings,
    "build|dev|serve|link": builds,
    api: opaque("Calls Netlify's API."),
  }),
  "fly flyctl": verbTool(
    {
      "ssh console": runsFlagRemotely("-C", "--command"),
      "console|proxy|sftp, machine|machines|m exec, postgres|pg|mpg|redis connect": opensSession,
      "auth token, tokens create": reveals("Prints a token for the account."),
      "scale count|vm|memory": resizes,
      "certs add|create": bindsDomain,
      "releases|doctor|dig|ping $, platform regions|vm-sizes": read,
    },
    "-a -c -C --command -r -o",
  ),
  "heroku dokku scalingo": verbTool(
    {
      "config|config:get|config:show|config:export|auth:token|*:credentials*": showsSettings,
      // Dokku's report on a service holds its address, password included.
      "*:info": (call) =>
        (call.program === "dokku" && !call.options.has("--status", "--version") ? showsSettings : read)(call),
      "run|run:*|enter": (call) => runsRemotely(call.program === "dokku" ? 1 : 0, "the live app")(call),
      "pg:psql|psql": sqlFromFlags("-c", "--command"),
      "pg:reset": resetsDatabase,
      "ps:scale|ps:resize|ps:type|scale|addons:create|addons:upgrade": resizes,
      "domains:add|domains:set": bindsDomain,
      [`apps|ps|releases|addons|domains|pipelines|regions|access|features|buildpacks|certs|drains|spaces|teams|orgs|stack|
        maintenance|pg|redis|url|urls|pg:backups|pg:ps|pg:locks|pg:diagnose|pg:outliers|pg:bloat $, ps|url|urls, *:report`]:
        read,
      "*:on|*:off": changes("Switches a feature of the live app: {command}."),
    },
    "-a -r --remote -c --command -n",
  ),
  wrangler: verbTool(
    {
      "d1 execute": sqlFromFlags("--command"),
      "dev|init|types|generate, pages dev": (call) => (call.options.has("--remote") ? deploysApp(call) : builds(call)),
      "publish, pages publish": deploysApp,
    },
    "--command -e",
  ),
  firebase: verbTool(
    {
      "init|serve|emulators:start|use": builds,
      "functions:secrets:access|functions:config:get|auth:export": showsSettings,
    },
    "--only -P",
  ),
  supabase: verbTool({
    "db reset": resetsDatabase,
    "db push, migration up|down|repair": migrates,
    "init|start|gen|test, migration|functions new, functions serve, db diff|lint|pull|dump": builds,
  }),
  turso: verbTool({ "db shell": sqlFromOperand(1) }),
  "railway render koyeb northflank clever platform upsun cf convox doku tsuru caprover neonctl neon pscale xata convex upstash modal deployctl encore":
    verbTool({
      "variables|vars|env $, connection-string|cs": showsSettings,
      "run|ssh|shell|exec|connect|psql|sql": opensSession,
      "apps|services|routes|spaces|orgs|target|marketplace $": read,
      push: deploysApp,
      codegen: builds,
    }),
  "kamal cap mina dep fab": verbTool(
    { "app|server|accessory exec": opensSession, "setup, * deploy|deploy:*": deploysApp, "audit, -T $": read },
    "-d",
  ),
  "surge gh-pages": { does: { "list|whoami": read, teardown: erases("Takes the site {1} down."), "...": deploysApp } },
  "eas expo": verbTool({
    "submit|publish|update": publishes("Publishes the app to its users with {command}."),
    "start|prebuild|export|install|lint|doctor|run:*, build --local": builds,
  }),
  fastlane: {
    does: {
      "lanes|list|actions": read,
      "test|tests|scan|gym|build": builds,
      "deliver|supply|pilot|release|beta|deploy": publishes("Sends the app to an app store."),
    },
  },
  wp: verbTool({
    "db query": sqlFromOperand(0),
    "db reset|drop|clean, site empty": resetsDatabase,
    "search-replace, db import": migrates,
    "eval|eval-file|shell": opensSession,
    "config get|list": showsSettings,
  }),
  drush: verbTool({ "sql-drop|sql:drop": resetsDatabase, "updb|updatedb|cim": migrates }),
};
