export { ResetPasswordPage as default } from "@/components/access/link-page";
