"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import Link from "next/link";
import type { ReactNode } from "react";
import { z } from "zod";
import { api } from "@/components/api/client";
import { Button, buttonClass } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { ErrorNotice } from "@/components/ui/notice";
import { Loaded } from "@/components/ui/states";
import { useUrlState } from "@/components/ui/use-url-state";
import { Door, DoorForm } from "./door";
import { setupStatusQuery } from "./setup-status";

export function SetupLinkNeeded(): ReactNode {
  return (
    <Door
      title="Sayso has no admin yet"
      description="Open the set-up link that the server printed in its terminal when it started."
    />
  );
}

export function Setup(): ReactNode {
  const [{ token }] = useUrlState(["token"]);
  const status = useQuery(setupStatusQuery);
  const setup = useMutation({
    mutationFn: (fields: object) => api.post("/setup", z.unknown(), { ...fields, token }),
    onSuccess: () => window.location.replace("/"),
  });
  if (status.data?.needed === false) {
    return (
      <Door title="Sayso is already set up" description="The set-up link works only once.">
        <Link href="/" className={buttonClass({ variant: "primary", size: "lg" })}>
          Go to the inbox
        </Link>
      </Door>
    );
  }
  if (!token) return <SetupLinkNeeded />;
  return (
    <Door
      title="Welcome to Sayso"
      description="Create the first account. It answers agents and manages everything else."
    >
      <Loaded query={status}>
        {() => (
          <DoorForm onSubmit={setup.mutate}>
            <Field label="Name" hint="Recorded beside each of your answers.">
              <Input name="name" autoComplete="name" required autoFocus maxLength={100} />
            </Field>
            <Field label="Email">
              <Input name="email" type="email" autoComplete="username" required />
            </Field>
            <Field label="Password" hint="At least 8 characters.">
              <Input name="password" type="password" autoComplete="new-password" required minLength={8} />
            </Field>
            <ErrorNotice error={setup.error} />
            <Button
              type="submit"
              variant="primary"
              size="lg"
              className="w-full"
              loading={setup.isPending || setup.isSuccess}
            >
              Create account
            </Button>
          </DoorForm>
        )}
      </Loaded>
    </Door>
  );
}
