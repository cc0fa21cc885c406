export { SignIn as default } from "@/components/access/sign-in";
