include:
  - local: winnow.gitlab-ci.yml

winnow:
  extends: .winnow
  variables:
    WINNOW_SOURCE: https://gitlab.example.com/tools/winnow.git
    WINNOW_REF: main # Better, a commit
