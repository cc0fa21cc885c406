"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import NextLink from "next/link";
import { useSyncExternalStore, type ReactNode } from "react";
import { Door, DoorForm } from "@/components/access/door";
import { api } from "@/components/api/client";
import { Button, buttonClass } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { ErrorNotice } from "@/components/ui/notice";
import { LoadingState } from "@/components/ui/states";
import { doneSchema } from "@/lib/contract/access";
import { linkSchema, type Link } from "@/lib/contract/team";

function onHashChange(callback: () => void): () => void {
  window.addEventListener("hashchange", callback);
  return () => window.removeEventListener("hashchange", callback);
}

interface LinkPageProps {
  title: string;
  describe: (link: Link) => string;
  route: string;
  submitLabel: string;
  children?: ReactNode;
}

/** Opening the page only looks at the link. Sending the form uses it. */
function LinkPage({ title, describe, route, submitLabel, children }: LinkPageProps): ReactNode {
  const token = useSyncExternalStore(
    onHashChange,
    () => window.location.hash.slice(1),
    () => undefined,
  );
  const link = useQuery({
    queryKey: ["link", token],
    queryFn: ({ signal }) => api.post("/links/inspect", linkSchema, { token }, { signal }),
    enabled: Boolean(token),
    staleTime: Infinity,
  });
  const submit = useMutation({
    mutationFn: (fields: object) => api.post(route, doneSchema, { ...fields, token }),
    onSuccess: () => window.location.replace("/"),
  });
  if (token === "" || link.error) {
    return (
      <Door title="This link cannot be used" description={link.error?.message ?? "Check that all of it was copied."}>
        <NextLink href="/sign-in" className={buttonClass({ size: "lg" })}>
          Go to sign-in
        </NextLink>
      </Door>
    );
  }
  return (
    <Door title={title} description={link.data && describe(link.data)}>
      {link.data ? (
        <DoorForm key={token} onSubmit={submit.mutate}>
          <Field label="Email">
            <Input
              type="email"
              autoComplete="username"
              readOnly
              value={link.data.email}
              className="bg-sunken text-muted"
            />
          </Field>
          {children}
          <Field label="New password" hint="At least 8 characters.">
            <Input name="password" type="password" autoComplete="new-password" required minLength={8} />
          </Field>
          <ErrorNotice error={submit.error} />
          <Button
            type="submit"
            variant="primary"
            size="lg"
            className="w-full"
            loading={submit.isPending || submit.isSuccess}
          >
            {submitLabel}
          </Button>
        </DoorForm>
      ) : (
        <LoadingState rows={3} />
      )}
    </Door>
  );
}

function describeInvitation({ role, projects }: Link): string {
  return `You are invited as an ${role}${projects === "all" ? "" : `, for ${new Intl.ListFormat("en-GB").format(projects)}`}.`;
}

export function JoinPage(): ReactNode {
  return (
    <LinkPage title="Join Sayso" describe={describeInvitation} route="/join" submitLabel="Create account">
      <Field label="Name" hint="Recorded beside each of your answers.">
        <Input name="name" autoComplete="name" required autoFocus maxLength={100} />
      </Field>
    </LinkPage>
  );
}

export function ResetPasswordPage(): ReactNode {
  const describe = (): string => "This signs you out everywhere else.";
  return (
    <LinkPage
      title="Choose a new password"
      describe={describe}
      route="/reset-password"
      submitLabel="Save and sign in"
    />
  );
}
