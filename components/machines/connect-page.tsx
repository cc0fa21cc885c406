"use client";

import { skipToken, useQuery } from "@tanstack/react-query";
import { CircleCheck, CircleOff, Laptop, LoaderCircle } from "lucide-react";
import { type ReactNode } from "react";
import { api } from "@/components/api/client";
import { useMe } from "@/components/api/me";
import { Button, buttonClass } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Link } from "@/components/ui/link";
import { PageBody, PageHeader } from "@/components/ui/page";
import { readText } from "@/components/ui/read-text";
import { EmptyState, LoadingState } from "@/components/ui/states";
import { useUrlState } from "@/components/ui/use-url-state";
import { inspectCode } from "@/lib/contract/endpoints/machines";
import type { ConnectionRequest } from "@/lib/contract/machines";
import { ConfirmForm, namesOfClients } from "./confirm-form";
import { ConnectCommand } from "./machines";

/** The machine collects its keys a moment after the confirmation, which is no event that this person hears of. */
const COLLECTION_CHECK_MS = 1000;

function CodeForm({
  code,
  error,
  onEnter,
}: {
  code: string;
  error?: string;
  onEnter: (code: string) => void;
}): ReactNode {
  return (
    <>
      <form
        className="space-y-4 rounded-xl border p-5"
        onSubmit={(event) => {
          event.preventDefault();
          onEnter(readText(new FormData(event.currentTarget), "code").trim());
        }}
      >
        <Field label="Code" hint="Type the code that your own terminal shows." error={error}>
          <Input
            name="code"
            required
            autoFocus
            maxLength={100}
            autoComplete="off"
            autoCapitalize="characters"
            spellCheck={false}
            placeholder="XXXX-XXXX"
            defaultValue={code}
            className="font-mono tracking-widest uppercase"
          />
        </Field>
        <Button type="submit" variant="primary" size="lg" className="w-full">
          Continue
        </Button>
      </form>
      <div className="space-y-1.5">
        <p className="text-sm text-muted">No code yet? Run this on the machine.</p>
        <ConnectCommand />
      </div>
    </>
  );
}

function Outcome({ request: { status, host, clients } }: { request: ConnectionRequest }): ReactNode {
  if (status === "confirmed")
    return (
      <EmptyState
        icon={LoaderCircle}
        title="Confirmed"
        description={`Waiting for ${host} to collect its key. Leave the command running.`}
        className="[&_svg]:animate-spin"
      />
    );
  if (status === "refused")
    return (
      <EmptyState
        icon={CircleOff}
        title="Not connected"
        description={`${host} was given nothing, and the code no longer works.`}
      />
    );
  return (
    <EmptyState
      icon={CircleCheck}
      title={`${host} is connected`}
      description={`Go back to your terminal, then restart ${namesOfClients(clients)}. What needs you will appear in your inbox.`}
    >
      <Link href="/" className={buttonClass({ variant: "primary" })}>
        Open the inbox
      </Link>
      <Link href="/settings/account" className={buttonClass()}>
        Your machines
      </Link>
    </EmptyState>
  );
}

/** Opening it only looks at the code. */
function Connection(): ReactNode {
  const [{ code }, setUrl] = useUrlState(["code"]);
  const { data, error, refetch } = useQuery({
    queryKey: ["connect", code],
    queryFn: code ? ({ signal }) => api(inspectCode, { body: { code }, signal }) : skipToken,
    retry: false,
    gcTime: 0,
    refetchOnWindowFocus: ({ state }) => !state.error && state.data?.status === "waiting",
    refetchInterval: ({ state }) => !state.error && state.data?.status === "confirmed" && COLLECTION_CHECK_MS,
  });
  if (!code || error) {
    const enter = (typed: string): void => (typed === code ? void refetch() : setUrl({ code: typed }));
    return <CodeForm key={code} code={code} error={error?.fieldError("code") ?? error?.message} onEnter={enter} />;
  }
  if (!data) return <LoadingState rows={3} />;
  return (
    <div aria-live="polite">
      {data.status === "waiting" ? (
        <ConfirmForm key={data.code} request={data} onAnswered={refetch} />
      ) : (
        <Outcome request={data} />
      )}
    </div>
  );
}

export function ConnectPage(): ReactNode {
  const { role } = useMe();
  return (
    <>
      <PageHeader title="Connect a machine" />
      <PageBody className="max-w-lg">
        {role === "auditor" ? (
          <EmptyState
            icon={Laptop}
            title="An auditor cannot connect a machine"
            description="Its agent would ask you, and an auditor answers nothing. An admin can change your role."
          />
        ) : (
          <Connection />
        )}
      </PageBody>
    </>
  );
}
