import type { ComponentProps, ReactNode } from "react";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";

const MIN_PASSWORD_LENGTH = 8;

export function NameField(): ReactNode {
  return (
    <Field label="Name" hint="Recorded beside each of your answers.">
      <Input name="name" autoComplete="name" required autoFocus maxLength={100} />
    </Field>
  );
}

export function EmailField(props: ComponentProps<"input">): ReactNode {
  return (
    <Field label="Email">
      <Input type="email" autoComplete="username" required {...props} />
    </Field>
  );
}

export function CurrentPasswordField({ label, name }: { label: string; name: string }): ReactNode {
  return (
    <Field label={label}>
      <Input name={name} type="password" autoComplete="current-password" required />
    </Field>
  );
}

export function NewPasswordField({ label = "New password" }: { label?: string }): ReactNode {
  return (
    <Field label={label} hint={`At least ${MIN_PASSWORD_LENGTH} characters.`}>
      <Input name="password" type="password" autoComplete="new-password" required minLength={MIN_PASSWORD_LENGTH} />
    </Field>
  );
}
