import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Ban, Check } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api } from "@/components/api/client";
import { useMe } from "@/components/api/me";
import { useLiveRefresh } from "@/components/api/use-live-refresh";
import { usePages } from "@/components/api/use-pages";
import { AgentText } from "@/components/decision/agent-text";
import { namedProject } from "@/components/decision/origin";
import { agentNameFor } from "@/components/decision/whose";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Dialog, DialogActions, DialogFooter } from "@/components/ui/dialog";
import { Link } from "@/components/ui/link";
import { RelativeTime } from "@/components/ui/relative-time";
import { NoRows, Rows } from "@/components/ui/rows";
import { ShowOlder } from "@/components/ui/show-older";
import { Loaded } from "@/components/ui/states";
import { toast, toastError } from "@/components/ui/toast";
import { findGrants, revokeGrant } from "@/lib/contract/endpoints/policy";
import { runPagePath } from "@/lib/contract/run-page";
import type { Grant, GrantFilter } from "@/lib/contract/scopes";
import { describeProject } from "@/lib/core/policy/scopes/project-name";

const INLINE_LINK = "underline underline-offset-2 hover:text-ink";

function Reach({ grant: { scope, agent, owner, runId, repo, project } }: { grant: Grant }): ReactNode {
  const me = useMe();
  if (scope === "project") return `Every agent in ${describeProject(project)}`;
  const where = namedProject(project) ? ` in ${project}` : "";
  if (scope === "mine") {
    const whose = owner?.email === me.email ? "Your" : `${owner?.name ?? "One person"}’s`;
    return <AgentText>{`${whose} agents in ${repo ?? "one repository"}${where && `,${where}`}`}</AgentText>;
  }
  if (agent === null || runId === null) return `One run of ${agent ?? "an agent"}${where}`;
  return (
    <>
      <Link href={runPagePath({ runId, agent, owner, project })} className={INLINE_LINK}>
        One run of {agentNameFor(me, { agent, owner })}
      </Link>
      {where}
    </>
  );
}

/** Ending a scope only brings cards back. Ending a never lets through what someone forbade, so it is asked twice. */
function RevokeButton({ grant: { id, kind, covers, grantedBy } }: { grant: Grant }): ReactNode {
  const client = useQueryClient();
  const [isAsking, setAsking] = useState(false);
  const { mutateAsync, isPending } = useMutation({
    mutationFn: () => api(revokeGrant, { params: { id } }),
    onSettled: () => client.invalidateQueries({ queryKey: ["grants"] }),
  });
  const done = kind === "never" ? "It is no longer stopped" : "Sayso will ask about it again";
  const revoke = (): Promise<void> => mutateAsync().then(() => toast(done), toastError);
  return (
    <>
      <Button
        size="sm"
        aria-label={`Revoke ${covers}`}
        loading={isPending && !isAsking}
        onClick={kind === "never" ? () => setAsking(true) : revoke}
      >
        Revoke
      </Button>
      {isAsking && (
        <Dialog title="Revoke this never?" onClose={() => setAsking(false)}>
          <p className="wrap-anywhere text-muted">
            <AgentText>{`${grantedBy} said never to ${covers}. Without it, such requests are judged like any other.`}</AgentText>
          </p>
          <DialogFooter>
            <DialogActions>
              <Button onClick={() => setAsking(false)}>Cancel</Button>
              <Button variant="danger" loading={isPending} onClick={revoke}>
                Revoke
              </Button>
            </DialogActions>
          </DialogFooter>
        </Dialog>
      )}
    </>
  );
}

function GrantRow({ grant, mayRevoke }: { grant: Grant; mayRevoke: boolean }): ReactNode {
  const { kind, covers, note, grantedBy, decisionId, createdAt, expiresAt } = grant;
  const by = <AgentText>{`By ${grantedBy}`}</AgentText>;
  return (
    <li className="flex items-center gap-3 px-3 py-2.5">
      <div className="min-w-0 flex-1 space-y-1 wrap-anywhere">
        <p className="leading-5 font-medium">
          <Badge tone={kind === "never" ? "danger" : "success"} className="mr-2 align-top">
            {kind === "never" ? <Ban /> : <Check />}
            {kind === "never" ? "Never" : "Allows"}
          </Badge>
          <AgentText>{covers}</AgentText>
        </p>
        {note && (
          <blockquote className="line-clamp-3 border-l-2 pl-2 text-sm whitespace-pre-wrap text-muted">
            <AgentText>{note}</AgentText>
          </blockquote>
        )}
        <p className="text-xs text-muted">
          <Reach grant={grant} /> ·{" "}
          {decisionId === null ? (
            by
          ) : (
            <Link href={`/d/${decisionId}`} className={INLINE_LINK}>
              {by}
            </Link>
          )}
          , <RelativeTime at={createdAt} />
          {expiresAt !== null && (
            <>
              {" "}
              · Ends <RelativeTime at={expiresAt} />
            </>
          )}
        </p>
      </div>
      {mayRevoke && <RevokeButton grant={grant} />}
    </li>
  );
}

interface GrantListProps {
  filter: Omit<GrantFilter, "cursor">;
  empty?: ReactNode;
}

/** The scopes and nevers in force that match, live. */
export function GrantList({ filter, empty = "Nothing is remembered." }: GrantListProps): ReactNode {
  const { role } = useMe();
  const pages = usePages("grants", findGrants, { query: filter });
  useLiveRefresh(["grants"], ({ type }) => /^(?:grant|never)\.|^decision\.erased$/.test(type));
  return (
    <Loaded query={pages}>
      {(grants) =>
        grants.length === 0 ? (
          <NoRows>{empty}</NoRows>
        ) : (
          <div>
            <Rows>
              {grants.map((grant) => (
                <GrantRow key={grant.id} grant={grant} mayRevoke={role !== "auditor"} />
              ))}
            </Rows>
            <ShowOlder pages={pages} />
          </div>
        )
      }
    </Loaded>
  );
}
