// What a scope could cover of a tool's call.
import type { Found } from "@/lib/core/actions/findings";
import { type Field, textsAt } from "@/lib/core/actions/tools/arguments";
import type { ToolCall } from "@/lib/core/actions/tools/by-name";
import { namesProduction } from "@/lib/core/actions/verbs";
import { portOf } from "./destinations";
import { siteOf } from "./sites";

const COMMENTS_ON_PULL_REQUEST = /^(?:add|create) (?:reply to )?pull request (?:review )?comment$/;

function commentByTool(phrase: string, server: string | undefined, fields: Field[]): string | undefined {
  const only = (key: RegExp): string | undefined => {
    const values = fields.filter((field) => key.test(field.key)).map(({ value }) => String(value));
    return values.length === 1 && /^[\w.-]+$/.test(values[0] ?? "") ? values[0]?.toLowerCase() : undefined;
  };
  const [owner, repo, number] = [only(/^owner$/), only(/^repo$/), only(/^pull_number$/)];
  const isComment = COMMENTS_ON_PULL_REQUEST.test(phrase) && textsAt(fields, /^body$/).length === 1;
  return isComment && server && owner && repo && number ? `comments ${number} ${server}:${owner}/${repo}` : undefined;
}

function isAlarming(fields: Field[]): boolean {
  const settings = textsAt(fields, /(?:^|_)(?:env|environment|stage|target|namespace|cluster|context|database|host)$/);
  const isForced = fields.some(({ key, value }) => /^(?:force|hard|permanent|overwrite)/.test(key) && value === true);
  return isForced || settings.some(namesProduction);
}

export function withToolKeys(findings: Found[], { phrase, server, fields, scope }: ToolCall): Found[] {
  return findings.map((finding) => {
    const { code, effect, details } = finding;
    if (code === "unknown-tool") return isAlarming(fields) ? { ...finding, scopeKeys: [] } : finding;
    if (code === "acts-on-page") return { ...finding, place: portOf(details.host, scope.site) ?? siteOf(details.host) };
    const mayComment = code === "tool-names-change" && effect === "external";
    return mayComment ? { ...finding, place: commentByTool(phrase, server, fields) } : finding;
  });
}
