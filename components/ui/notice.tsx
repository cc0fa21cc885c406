import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { TONES, type Tone } from "./badge";
import { cn } from "./cn";

type NoticeProps = ComponentProps<"div"> & { tone?: Tone; icon?: LucideIcon };

/** A tinted message inside a page. */
export function Notice({ tone = "neutral", icon: Icon, className, children, ...props }: NoticeProps): ReactNode {
  return (
    <div className={cn("flex gap-2.5 rounded-lg px-3 py-2.5 text-sm", TONES[tone], className)} {...props}>
      {Icon && <Icon className="mt-0.5 size-4 shrink-0" />}
      <div className="min-w-0 flex-1 wrap-anywhere">{children}</div>
    </div>
  );
}

/** Why a form or a button failed. Draws nothing without an error. */
export function ErrorNotice({ error }: { error: Error | null | undefined }): ReactNode {
  return (
    error && (
      <Notice tone="danger" role="alert">
        {error.message}
      </Notice>
    )
  );
}
