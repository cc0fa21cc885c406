"use client";

import { skipToken, useQuery } from "@tanstack/react-query";
import { useSyncExternalStore, type ReactNode } from "react";
import { api } from "@/components/api/client";
import { meQuery } from "@/components/api/me";
import { Notice } from "@/components/ui/notice";
import { readText } from "@/components/ui/read-text";
import { LoadingState } from "@/components/ui/states";
import { acceptInvitation, inspectLink, resetPassword } from "@/lib/contract/endpoints/team";
import type { Link } from "@/lib/contract/team";
import { Door, DoorLink } from "./door";
import { DoorForm } from "./door-form";
import { EmailField, NameField, NewPasswordField } from "./fields";
import { SignOnLink } from "./other-ways";
import { setupStatusQuery } from "./setup-status";

function onHashChange(callback: () => void): () => void {
  window.addEventListener("hashchange", callback);
  return () => window.removeEventListener("hashchange", callback);
}

interface LinkPageProps {
  title: string;
  describe: (link: Link) => string;
  send: (token: string, form: FormData) => Promise<unknown>;
  submitLabel: string;
  /** Offered above the form. */
  otherWay?: ReactNode;
  children?: ReactNode;
}

/** Opening the page only looks at the link. Sending the form uses it. */
function LinkPage({ title, describe, send, submitLabel, otherWay, children }: LinkPageProps): ReactNode {
  const token = useSyncExternalStore(
    onHashChange,
    () => window.location.hash.slice(1),
    () => undefined,
  );
  const link = useQuery({
    queryKey: ["link", token],
    queryFn: token ? ({ signal }) => api(inspectLink, { body: { token }, signal }) : skipToken,
    staleTime: Infinity,
  });

  const me = useQuery({ ...meQuery, retry: false }).data;

  if (token === "" || link.error) {
    return (
      <Door title="This link cannot be used" description={link.error?.message ?? "Check that all of it was copied."}>
        <DoorLink href="/sign-in">Go to sign-in</DoorLink>
      </Door>
    );
  }
  return (
    <Door title={title} description={link.data && describe(link.data)}>
      {link.data && otherWay}
      {token && link.data ? (
        <DoorForm key={token} send={(form) => send(token, form)} submitLabel={submitLabel}>
          {me && me.email !== link.data.email && (
            <Notice tone="warning" role="alert">
              You are signed in as {me.email}. Going on uses up this link, and switches this browser to{" "}
              {link.data.email}. If the link is for someone else, send it to them instead.
            </Notice>
          )}
          <EmailField readOnly value={link.data.email} className="bg-sunken text-muted" />
          {children}
          <NewPasswordField />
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
  const signOnUrl = useQuery(setupStatusQuery).data?.signOnUrl;
  return (
    <LinkPage
      title="Join Sayso"
      describe={describeInvitation}
      send={(token, form) =>
        api(acceptInvitation, { body: { token, name: readText(form, "name"), password: readText(form, "password") } })
      }
      submitLabel="Create account"
      otherWay={signOnUrl && <SignOnLink href={signOnUrl}>Join with single sign-on</SignOnLink>}
    >
      <NameField />
    </LinkPage>
  );
}

export function ResetPasswordPage(): ReactNode {
  const describe = (): string => "This signs you out everywhere else.";
  return (
    <LinkPage
      title="Choose a new password"
      describe={describe}
      send={(token, form) => api(resetPassword, { body: { token, password: readText(form, "password") } })}
      submitLabel="Save and sign in"
    />
  );
}
