import { LoaderCircle } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

const VARIANTS = {
  primary: "bg-accent-solid text-white shadow-control hover:brightness-95",
  secondary: "border border-line-strong bg-raised text-ink shadow-control hover:bg-hover",
  ghost: "text-muted hover:bg-hover hover:text-ink",
  danger: "bg-danger-solid text-white shadow-control hover:brightness-95",
};

const SIZES = {
  sm: "h-8 gap-1.5 px-2 text-xs md:h-7 [&_svg]:size-3.5",
  md: "h-10 gap-1.5 px-3 text-sm md:h-8 [&_svg]:size-4",
  lg: "h-12 gap-2 px-4 text-base md:h-9 md:text-sm [&_svg]:size-4",
  icon: "size-10 md:size-7 [&_svg]:size-4",
};

interface ButtonStyle {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  className?: string;
}

/** The look of a button, for a link that should have it. */
export function buttonClass({ variant = "secondary", size = "md", className }: ButtonStyle = {}): string {
  return cn(
    "inline-flex shrink-0 items-center justify-center rounded-md font-medium whitespace-nowrap select-none",
    "disabled:pointer-events-none disabled:opacity-50 [&_svg]:shrink-0",
    VARIANTS[variant],
    SIZES[size],
    className,
  );
}

type ButtonProps = ComponentProps<"button"> & ButtonStyle & { loading?: boolean };

export function Button({
  variant,
  size,
  className,
  loading,
  disabled,
  children,
  onClick,
  ...props
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      disabled={disabled || loading}
      className={buttonClass({ variant, size, className })}
      // A quick reply frees the button before the second half of a double click.
      onClick={(event) => (loading !== undefined && event.detail > 1 ? event.preventDefault() : onClick?.(event))}
      {...props}
    >
      {loading && <LoaderCircle className="animate-spin" />}
      {children}
    </button>
  );
}
