import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";

type DownloadLinkProps = Parameters<typeof buttonClass>[0] & { href: string; file?: string; children: ReactNode };

/** Without `file`, the server names it. */
export function DownloadLink({ href, file = "", children, ...style }: DownloadLinkProps): ReactNode {
  return (
    <a href={href} download={file} className={buttonClass(style)}>
      <Download />
      {children}
    </a>
  );
}
