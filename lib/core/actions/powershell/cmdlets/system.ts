// Cmdlets that reach the machine, the network or a database.
import { type Found, found, READS, worded } from "@/lib/core/actions/findings";
import { touchItems } from "@/lib/core/actions/powershell/items";
import { exposed, secretIn } from "@/lib/core/actions/powershell/values";
import { literal } from "@/lib/core/actions/shell/scope";
import { unlessToOwnServer } from "@/lib/core/actions/loopback/own-servers";
import { readRequest } from "@/lib/core/actions/web";
import { always, type Cmdlet, type CmdletTable, READER, risky, type CmdletCall } from "./cmdlet";

/** Which header a secret may go in, and to whom, is the same as for `curl`. */
function headersSent({ given, scope, run }: CmdletCall): Found[] {
  const headers = given.all("Headers").flatMap(({ entries }) => [...(entries ?? [])]);
  const flags = headers.flatMap(([name, value]) => {
    const secret = secretIn(value);
    return secret ? [literal("-H"), { text: `${name}: $${secret}`, known: false }] : [];
  });
  const findings = flags.length > 0 ? run.findingsOf([literal("curl"), ...flags, ...given.all("Uri")], scope) : [];
  return findings.filter(({ effect }) => effect === "secrets");
}

function requests(use: CmdletCall): Found[] {
  const { given, input, scope } = use;
  const body = [...given.all("Body"), ...(input ?? [])];
  const overrides = given.all("Headers").some(({ text }) => /method-override/i.test(text));
  const [stated] = given.all("Method");
  const sends = overrides || given.get("InFile") !== undefined || (!stated && body.some(({ entries }) => !entries));
  const urls = given.get("Uri") ?? [literal("")];
  return [
    ...urls.flatMap(({ text }) => {
      const findings = readRequest({ method: sends ? "POST" : (stated?.text ?? "GET"), url: text });
      const isRerouted = given.all("Headers").some((one) => /host/i.test(one.text));
      return isRerouted ? findings : unlessToOwnServer(findings, text, scope);
    }),
    ...(stated?.known === false
      ? worded("runs-unfollowed-code", "Sends a request, and Sayso can't tell of what kind.")
      : []),
    ...exposed("Sends", urls, body),
    ...headersSent(use),
    ...touchItems("read", given.all("InFile"), scope),
    ...touchItems("write", given.all("OutFile"), scope),
  ];
}

const changesSetting = risky("changes-machine", "Changes a setting of this machine: {line}.");
const showsSecrets = risky("reveals-secret", "Prints what may be a secret: {line}.");

export const SYSTEM_CMDLETS: CmdletTable = {
  "Invoke-WebRequest|iwr|curl|wget Invoke-RestMethod|irm": {
    positions: "Uri",
    values: `Method|CustomMethod Body|Form Headers ContentType InFile OutFile UserAgent WebSession Credential Token
      Authentication TimeoutSec|ConnectionTimeoutSeconds MaximumRedirection MaximumRetryCount RetryIntervalSec`,
    switches: "UseBasicParsing UseDefaultCredentials SkipCertificateCheck SkipHttpErrorCheck DisableKeepAlive PassThru",
    does: requests,
    gives: ({ text }) => [{ text, known: false, computed: true }],
  },
  "Invoke-Sqlcmd": {
    positions: "Query",
    values: "ServerInstance Database Username Password ConnectionString QueryTimeout",
    switches: "TrustServerCertificate",
    does: ({ given, scope, run }) => {
      const server = given.all("ServerInstance").flatMap((name) => [literal("-S"), name]);
      const query = given.all("Query").flatMap((text) => [literal("-Q"), text]);
      return run.findingsOf([literal("sqlcmd"), ...server, ...query], scope);
    },
  },
  [`Get-Process|gps|ps Get-Service|gsv Get-Command|gcm Get-Help|help|man Get-Alias|gal Get-Module|gmo Get-Job|gjb
    Get-PSDrive|gdr Get-CimInstance|gcim Get-WmiObject|gwmi Get-History|ghy|h|history Test-Connection
    Test-NetConnection|tnc Resolve-DnsName Find-Module Find-Package Test-ModuleManifest`]: READER,
  "Get-Variable|gv Get-Clipboard|gcb Get-Credential ConvertFrom-SecureString": showsSecrets,
  "Invoke-Pester Invoke-ScriptAnalyzer": {
    takesAnything: true,
    does: ({ scope, run }) => run.findingsOf([literal("dotnet"), literal("test")], scope),
  },
  "Set-ExecutionPolicy": {
    positions: "ExecutionPolicy Scope",
    switches: "Force",
    does: (use) => (/^process$/i.test(use.given.all("Scope")[0]?.text ?? "") ? READS : changesSetting.does(use)),
  },
  "Stop-Process|spps|kill": risky("ends-processes", "Ends a process: {line}."),
  "Start-Service|sasv Stop-Service|spsv Restart-Service Suspend-Service Resume-Service Set-Service New-Service": risky(
    "changes-machine",
    "Changes a running service: {line}.",
  ),
  "Stop-Computer Restart-Computer": risky("alters-live-system", "Shuts down or restarts the machine."),
  "Format-Volume Clear-Disk Initialize-Disk Remove-Partition": risky("erases-data", "Erases a disk: {line}."),
  "Clear-RecycleBin": risky("erases-data", "Empties the Recycle Bin."),
  "Remove-ItemProperty|rp Clear-ItemProperty|clp": risky("deletes-data", "Deletes a setting: {line}."),
  [`Set-MpPreference Add-MpPreference Set-NetFirewallProfile New-NetFirewallRule Register-ScheduledTask New-LocalUser
    Add-LocalGroupMember Set-Date Set-TimeZone Enable-WindowsOptionalFeature Disable-WindowsOptionalFeature`]:
    changesSetting,
  "Install-Module Install-Package Install-Script Install-PSResource Update-Module Add-AppxPackage": always((line) =>
    found("installs-software", { line }),
  ),
  "Publish-Module Publish-Script Publish-PSResource": always(() => found("publishes-package")),
  "Send-MailMessage": risky("sends-message", "Sends an email."),
};

/** Modules bring thousands more, and PowerShell's naming rules make their verbs mean what they say. */
export function cmdletByVerb(name: string): Cmdlet | undefined {
  const [, verb = "", noun = ""] = /^([a-z]+)-(\w+)$/.exec(name) ?? [];
  if (verb === "get") {
    if (
      /secret|passw|credential|token|keys?(?:value)?$|connectionstring|publish\w*profile|bitlocker|appsetting|ssmparam/.test(
        noun,
      )
    )
      return showsSecrets;
    return /content$|object$/.test(noun) ? undefined : READER;
  }
  if (/^(?:stop|restart|suspend|disable|revoke|publish|send|restore|dismount)$/.test(verb))
    return always((line) => found("cmdlet-names-change", { deed: "change", line }));
  return /^(?:remove|clear|reset|uninstall|unregister)$/.test(verb)
    ? always((line) => found("cmdlet-names-change", { deed: "delete", line }))
    : undefined;
}
