import { posix } from "node:path";
import { isLoopback } from "@/lib/core/actions/addresses";
import { type Found, found, READS, worded } from "@/lib/core/actions/findings";
import { unlessToOwnServer } from "@/lib/core/actions/loopback/own-servers";
import { verbTool } from "@/lib/core/actions/shell/by-verb";
import type { ProgramCall, Behaviour, ProgramTable } from "@/lib/core/actions/shell/program-call";
import { builds, changes, costs, opaque, read, sends, touchAll } from "@/lib/core/actions/shell/behaviours";
import { type Arg, literal } from "@/lib/core/actions/shell/scope";
import { readRequest } from "@/lib/core/actions/web";
import { readHeaders, readOutgoing } from "./outgoing";

/** With these, the address does not say which server gets the request. */
function isRerouted({ options, rest }: ProgramCall): boolean {
  return (
    options.has("-x", "--prox*", "--preproxy", "--socks*", "--resolve", "--connect-to", "--unix*", "--abstract*") ||
    [...options.values("-H", "--header"), ...rest].some(({ text }) => /^(?:x-forwarded-)?host:/i.test(text))
  );
}

function requests(call: ProgramCall, method: string, urls: Arg[]): Found[] {
  const addresses = urls.length > 0 ? urls.map(({ text }) => text) : [""];
  const hidden = urls.some((url) => url.computed)
    ? worded("runs-unfollowed-code", `Passes ${call.program} arguments that Sayso can't see.`)
    : [];
  return [
    ...addresses.flatMap((url) => {
      const findings = readRequest({ method, url });
      if (findings === READS || !isLoopback(url)) return findings;
      return isRerouted(call)
        ? [...findings, ...worded("runs-unfollowed-code", "Sends it to another server than its address names.")]
        : unlessToOwnServer(findings, url, call.scope);
    }),
    ...readOutgoing(urls),
    ...readHeaders(call, addresses),
    ...hidden,
  ];
}

function savedName({ text }: Arg): Arg {
  return literal(posix.basename(text.replace(/[?#].*/, "")));
}

const CURL_BODY = "-d --data --data-raw --data-binary --data-ascii --data-urlencode --json -F --form --form-string";

const curl: Behaviour = (call) => {
  const { options, rest } = call;
  if (options.has("-K", "--config", "-Q", "--quote", "--next", "-:"))
    return opaque("Runs curl with requests that Sayso can't see.")(call);
  const bodies = options.values(...CURL_BODY.split(" "));
  const uploads = options.values("-T", "--upload-file");
  const hasBody = (bodies.length > 0 || options.has("--data*", "--form*", "--upload*")) && !options.has("-G", "--get");
  const overridden = options.values("-H", "--header").some(({ text }) => /method-override/i.test(text));
  const stated = options.value("-X", "--request")?.text;
  const method = uploads.length > 0 ? "PUT" : overridden ? "POST" : (stated ?? (hasBody ? "POST" : "GET"));
  const attached = [...bodies, ...options.values("-H", "--header")].flatMap((body) =>
    /^[\w-]*=?[@<]/.test(body.text)
      ? [{ ...body, text: body.text.replace(/^[\w-]*=?[@<]/, "").split(";")[0] ?? "" }]
      : [],
  );
  const sendsFileByGet = method === "GET" && attached.length > 0 ? found("sends-file") : [];
  return [
    ...requests(call, method, [...rest, ...options.values("--url")]),
    ...sendsFileByGet,
    ...touchAll("read", [...attached, ...uploads], call),
    ...readOutgoing(bodies),
    ...(options.has("-O", "--remote-name", "--remote-name-all")
      ? [
          ...builds(call),
          ...touchAll(
            options.has("--no-clobber") ? "append" : "write",
            rest.filter(({ known }) => known).map(savedName),
            call,
          ),
        ]
      : []),
  ];
};

const wget: Behaviour = (call) => {
  const { options } = call;
  if (options.has("-e", "--execute", "--config", "--use-askpass"))
    return opaque("Runs wget with settings that Sayso can't see.")(call);
  const method = options.value("--method")?.text ?? (options.has("--post*", "--body*") ? "POST" : "GET");
  const savesHere = !options.has("-O", "--output-document", "--spider", "-P", "--directory-prefix");
  return [
    ...requests(call, method, call.rest),
    ...touchAll("read", options.values("--post-file", "--body-file"), call),
    ...(savesHere ? builds(call) : []),
  ];
};

const httpie: Behaviour = (call) => {
  const stated = /^(?:get|head|options|post|put|patch|delete)$/i.test(call.rest[0]?.text ?? "")
    ? call.rest[0]?.text
    : undefined;
  const [url, ...items] = call.rest.slice(stated ? 1 : 0);
  const hasBody =
    call.stdin !== undefined ||
    call.options.has("--raw") ||
    items.some(({ text }) => /^[^=:@]*(?:=(?!=)|:=|@)/.test(text));
  if (call.options.has("--offline")) return READS;
  const query = items.filter(({ text }) => text.includes("=="));
  const saved = call.options.has("-d", "--download") ? builds(call) : [];
  return [...requests(call, stated ?? (hasBody ? "POST" : "GET"), url ? [url] : []), ...readOutgoing(query), ...saved];
};

const sendsMail = sends("Sends an email to {all|someone}.");

export const HTTP: ProgramTable = {
  "curl curlie": {
    valueFlags: `${CURL_BODY} -X --request -H --header -u --user -A --user-agent -e --referer -b --cookie -w --write-out -m
      --max-time --connect-timeout --retry --retry-delay -x --proxy -T --upload-file --url --cacert --cert --key -E
      --resolve -r --range -C --limit-rate --unix-socket --max-redirs --oauth2-bearer`,
    outputFlags: "-o --output --output-dir -c --cookie-jar -D --dump-header --trace --trace-ascii --stderr",
    namesOwnFiles: true,
    does: curl,
  },
  "wget wget2": {
    valueFlags:
      "--method --header --post-data --post-file --body-data --body-file -U --user-agent -t -T --user --password",
    outputFlags: "-O --output-document -P --directory-prefix -o --output-file -a --append-output",
    namesOwnFiles: true,
    does: wget,
  },
  "http https xh xhs": {
    valueFlags: "-a --auth -A --auth-type --session -p --print --timeout",
    outputFlags: "-o --output",
    does: httpie,
  },
  grpcurl: {
    valueFlags: "-d -H -proto -import-path",
    does: { "* list|describe": read, "...": changes("Calls {last} on {1}.") },
  },
  "ab hey wrk siege vegeta k6 locust artillery oha autocannon": changes(
    "Floods a server with requests, using {command}.",
  ),
  "mail mailx s-nail mutt neomutt msmtp ssmtp": {
    valueFlags: "-s --subject -a -A --attach -c -b -r -f -F -H",
    does: sendsMail,
  },
  sendmail: { valueFlags: "-f -F", does: { "-bp": read, "...": sendsMail } },
  "swaks sendemail": { valueFlags: "--to", does: sends("Sends an email to {--to|someone}.") },
  mailq: read,
  postqueue: { does: { "-p|-j": read, "...": sends("Sends the mail that is waiting in the queue.") } },
  "himalaya notmuch slack slack-cli ntfy signal-cli toot twilio sendgrid resend mailgun discord gam": verbTool(),
  "slackcat apprise telegram-send wall write mosquitto_pub": sends("Sends a message with {command}."),
  stripe: verbTool({
    "refunds create": costs("Refunds a payment through Stripe."),
    "charges|payment_intents|payouts|transfers|subscriptions|invoices create|confirm|capture|pay":
      costs("Moves money with {command}."),
    "config --list": opaque("Prints Stripe's settings, which include its keys."),
  }),
};
