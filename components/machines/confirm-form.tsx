import { useMutation, useQuery } from "@tanstack/react-query";
import { TriangleAlert } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api } from "@/components/api/client";
import { useMe } from "@/components/api/me";
import { projectsQuery } from "@/components/api/projects";
import { useArming } from "@/components/inbox/use-arming";
import { Button } from "@/components/ui/button";
import { formatDuration } from "@/components/ui/format";
import { Select } from "@/components/ui/input";
import { ErrorNotice, Notice } from "@/components/ui/notice";
import { RelativeTime } from "@/components/ui/relative-time";
import { CODING_AGENTS, type CodingAgent } from "@/lib/contract/coding-agents";
import { confirmCode, refuseCode } from "@/lib/contract/endpoints/machines";
import type { ConnectionRequest } from "@/lib/contract/machines";

export function namesOfClients(clients: CodingAgent[]): string {
  return new Intl.ListFormat("en-GB").format(clients.map((client) => CODING_AGENTS[client]));
}

function Fact({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex items-baseline gap-3 py-2">
      <dt className="w-20 shrink-0 text-muted">{name}</dt>
      <dd className="min-w-0 flex-1 wrap-anywhere">{children}</dd>
    </div>
  );
}

/** Empty until they are known. On a new server there is only `default`, which is not stored yet. */
function useOwnProjects(): { projects: string[]; error: Error | null } {
  const me = useMe();
  const { data, error } = useQuery(projectsQuery);
  const isNewServer = data?.length === 0 && me.projects === null;
  return { projects: isNewServer ? ["default"] : (data?.map(({ name }) => name) ?? []), error };
}

interface ConfirmFormProps {
  request: ConnectionRequest;
  onAnswered: () => Promise<unknown>;
}

export function ConfirmForm({ request, onAnswered }: ConfirmFormProps): ReactNode {
  const { code, clients, host, address, isSameAddress, createdAt, expiresInSeconds, replaces } = request;
  const me = useMe();
  const { projects, error } = useOwnProjects();
  const [chosen, setChosen] = useState<string>();
  const likely = projects.length === 1 ? projects : [replaces?.project, "default"];
  const project = chosen ?? likely.find((name) => name !== undefined && projects.includes(name)) ?? "";
  // The second half of a double click on Continue must not land on Connect.
  const isArmed = useArming(code);
  const confirm = useMutation({
    mutationFn: () => api(confirmCode, { body: { code, project } }),
    onSuccess: onAnswered,
  });
  const refuse = useMutation({ mutationFn: () => api(refuseCode, { body: { code } }), onSuccess: onAnswered });
  return (
    <section aria-label="Connection" className="space-y-4">
      <div className="space-y-1 text-center">
        <h2 className="text-base font-semibold">Does your own terminal show this code?</h2>
        <p className="font-mono text-3xl font-semibold tracking-widest">{code}</p>
      </div>
      <dl className="divide-y rounded-xl border px-4 text-sm">
        <Fact name="Connects">{namesOfClients(clients)}</Fact>
        <Fact name="Machine">
          <bdi>{host}</bdi>
          {replaces && <span className="text-muted"> · replaces its earlier key</span>}
        </Fact>
        <Fact name="Asked">
          <RelativeTime at={createdAt} />, from {address}
          {!isSameAddress && (
            <span className="block font-medium text-warning">That is not this browser’s address.</span>
          )}
        </Fact>
        <Fact name="Owner">
          {me.name} <span className="text-muted">({me.email})</span>
        </Fact>
        <Fact name="Project">
          {projects.length > 1 ? (
            <Select aria-label="Project" value={project} onChange={({ target }) => setChosen(target.value)}>
              {project === "" && <option value="">Choose one</option>}
              {projects.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </Select>
          ) : (
            project
          )}
        </Fact>
        {expiresInSeconds && <Fact name="Expires">in {formatDuration(expiresInSeconds * 1000)}</Fact>}
      </dl>
      <Notice tone="warning" icon={TriangleAlert}>
        If someone sent you this code or link, refuse. Their machine could ask in your name, and read what your agent
        has asked.
      </Notice>
      <ErrorNotice error={confirm.error ?? refuse.error ?? error} />
      <div className="grid grid-cols-2 gap-2">
        <Button
          size="lg"
          loading={refuse.isPending}
          disabled={!isArmed || confirm.isPending}
          onClick={() => refuse.mutate()}
        >
          Refuse
        </Button>
        <Button
          size="lg"
          variant="primary"
          loading={confirm.isPending}
          disabled={!isArmed || project === "" || refuse.isPending}
          onClick={() => confirm.mutate()}
        >
          Connect
        </Button>
      </div>
      <p className="text-center text-xs text-faint">The machine gets a key that can ask, and can never answer.</p>
    </section>
  );
}
