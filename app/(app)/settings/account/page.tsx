export { AccountPage as default } from "@/components/settings/account/account-page";
