import type { ReactNode } from "react";
import { Logo } from "@/components/ui/logo";

interface DoorProps {
  title: string;
  description?: ReactNode;
  children?: ReactNode;
}

/** The frame of a page outside the shell: signing in, setting up, an error. */
export function Door({ title, description, children }: DoorProps): ReactNode {
  return (
    <main className="mx-auto flex min-h-dvh w-full max-w-sm flex-col justify-center gap-6 px-4 pt-8 pb-[12vh]">
      <title>{title.includes("Sayso") ? title : `${title} · Sayso`}</title>
      <div className="flex flex-col items-center gap-1.5 text-center">
        <Logo className="mb-3 size-10" />
        <h1 className="text-xl font-semibold tracking-tight">{title}</h1>
        {description && <p className="text-base text-balance text-muted">{description}</p>}
      </div>
      {children}
    </main>
  );
}

/** Hands over its named fields on submit. `method` keeps a password out of the address if scripts have not loaded. */
export function DoorForm({
  onSubmit,
  children,
}: {
  onSubmit: (fields: Record<string, FormDataEntryValue>) => void;
  children: ReactNode;
}): ReactNode {
  return (
    <form
      method="post"
      className="space-y-4 rounded-xl border bg-surface p-5 shadow-control"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(Object.fromEntries(new FormData(event.currentTarget)));
      }}
    >
      {children}
    </form>
  );
}
