export { ResetPasswordPage as default } from "@/components/settings/link-page";
