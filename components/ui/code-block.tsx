"use client";

import { Check, Copy } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { Button } from "./button";
import { cn } from "./cn";
import { toast } from "./toast";

interface CopyButtonProps {
  text: string;
  label?: string;
  className?: string;
}

export function CopyButton({ text, label = "Copy", className }: CopyButtonProps): ReactNode {
  const [isCopied, setCopied] = useState(false);
  useEffect(() => {
    if (!isCopied) return;
    const timer = setTimeout(() => setCopied(false), 1500);
    return () => clearTimeout(timer);
  }, [isCopied]);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
    } catch {
      toast("The browser would not copy. Select the text and copy it by hand.", "danger");
    }
  }
  return (
    <Button
      variant="ghost"
      size="icon"
      aria-label={isCopied ? "Copied" : label}
      title={label}
      className={className}
      onClick={copy}
    >
      {isCopied ? <Check className="text-success" /> : <Copy className="size-3.5!" />}
    </Button>
  );
}

/** Code with a copy button. `label` names it for that button: "Copy key". */
export function CodeBlock({ code, label, className }: { code: string; label?: string; className?: string }): ReactNode {
  return (
    <div className={cn("flex items-start rounded-lg border bg-sunken", className)}>
      <pre
        tabIndex={0}
        className="max-h-96 min-w-0 flex-1 self-center overflow-y-auto py-2 pl-3 text-xs leading-5 wrap-anywhere whitespace-pre-wrap"
      >
        <code>{code}</code>
      </pre>
      <CopyButton text={code} label={label && `Copy ${label}`} className="m-1" />
    </div>
  );
}
