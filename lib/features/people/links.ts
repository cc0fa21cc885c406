import { randomBytes } from "node:crypto";
import type { Role } from "@/lib/contract/access";
import type { CreatedLink, Link } from "@/lib/contract/team";
import type { Author } from "@/lib/core/actor";
import { sha256 } from "@/lib/core/record/chain";
import type { EmailChange } from "@/lib/core/decision/readdress";
import { Refusal } from "@/lib/core/refusal";
import { DAY_SECONDS, secondsAfter } from "@/lib/core/time";
import type { App } from "@/lib/http/app";
import type { Commit } from "@/lib/record/commit";
import type { Transaction } from "@/lib/record/database";
import type { Link as LinkRow, Prisma } from "@/lib/record/generated/sqlite/client";
import { newId } from "@/lib/record/ids";
import type { Store } from "@/lib/record/store";
import { doorsOf } from "./doors";
import { readProjects, writeProjects } from "./members";
import { requireStandingIn } from "./standing-credentials";

const PURPOSES = {
  invitation: { page: "/join", seconds: 7 * DAY_SECONDS },
  reset: { page: "/reset-password", seconds: DAY_SECONDS },
};

function present({ id, purpose, email, role, projects, createdAt, expiresAt }: LinkRow): Link {
  const access = { role: role as Role | null, projects: readProjects(projects) };
  return { id, purpose: purpose as Link["purpose"], email, ...access, createdAt, expiresAt };
}

export async function revokeLinks(commit: Commit, by: Author, where: Prisma.LinkWhereInput): Promise<number> {
  const links = await commit.tx.link.updateManyAndReturn({
    where: { ...where, status: "open" },
    data: { status: "revoked" },
  });
  for (const { id, purpose, email } of links.map(present))
    commit.record({ type: "link.revoked", by, data: { linkId: id, purpose, email } });
  return links.length;
}

export async function moveLinks({ tx }: Commit, { from, to }: EmailChange): Promise<void> {
  await tx.link.updateMany({ where: { email: from, status: "open" }, data: { email: to } });
}

/** An address has one live link at a time. The token follows a `#`, which keeps it out of proxies' logs. */
export async function issueLink(
  commit: Commit,
  by: Author,
  publicUrl: string,
  link: Pick<Link, "purpose" | "email" | "role" | "projects">,
): Promise<CreatedLink> {
  await requireStandingIn(commit, by);
  await revokeLinks(commit, by, { email: link.email });
  const { page, seconds } = PURPOSES[link.purpose];
  const token = randomBytes(32).toString("hex");
  const id = newId("lnk");
  const createdAt = new Date().toISOString();
  const expiresAt = secondsAfter(createdAt, seconds);
  const secret = { hash: sha256(token), status: "open", createdById: by.id };
  const row = await commit.tx.link.create({
    data: { ...link, ...secret, id, projects: writeProjects(link.projects), createdAt, expiresAt },
  });
  commit.record({ type: "link.created", by, data: { linkId: id, ...link, expiresAt } });
  return { ...present(row), url: `${publicUrl}${page}#${token}` };
}

/** The link, if it can still be used. Looking changes nothing. */
export async function openLink(client: Transaction, token: string, purpose?: Link["purpose"]): Promise<Link> {
  const row = await client.link.findFirst({ where: { hash: sha256(token), purpose } });
  if (row === null) throw new Refusal("not_found", "This link is not valid. Check that all of it was copied.");
  if (row.status === "used") throw new Refusal("conflict", "This link has been used. Sign in instead.");
  if (row.status !== "open")
    throw new Refusal("conflict", "This link was withdrawn or replaced. Ask an admin for a new one.");
  if (row.expiresAt <= new Date().toISOString())
    throw new Refusal("expired", "This link has expired. Ask an admin for a new one.");
  return present(row);
}

/** A link's uses take turns, and each looks again, so that it pays for one round of hashing however often it is sent. */
export async function withOpenLink<T>(
  app: App,
  token: string,
  purpose: Link["purpose"],
  use: (link: Link) => Promise<T>,
): Promise<T> {
  const { store } = app;
  const { id } = await openLink(store.reader, token, purpose);
  return doorsOf(app).queue.run(id, async () => use(await openLink(store.reader, token, purpose)));
}

/** Checks again inside the transaction, so that of two people with one link only one gets in. */
export async function spendLink({ tx }: Commit, token: string): Promise<void> {
  await markLinkUsed(tx, (await openLink(tx, token)).id);
}

export async function markLinkUsed(tx: Transaction, id: string): Promise<void> {
  await tx.link.update({ where: { id }, data: { status: "used" } });
}

/** It may have expired. */
export async function findInvitation(client: Transaction, email: string): Promise<Link | null> {
  const row = await client.link.findFirst({ where: { email, purpose: "invitation", status: "open" } });
  return row && present(row);
}

/** Those that are neither used nor withdrawn. Expired ones are listed, so that an admin sees who never joined. */
export async function listLinks({ reader }: Store): Promise<Link[]> {
  return (await reader.link.findMany({ where: { status: "open" }, orderBy: { id: "desc" } })).map(present);
}

export function revokeLink(store: Store, by: Author, id: string): Promise<void> {
  return store.write(async (commit) => {
    if ((await revokeLinks(commit, by, { id })) === 0) throw new Refusal("not_found", `There is no open link ${id}.`);
  });
}
