resource "aws_dynamodb_table" "_1_odd_table" {
  name         = "1.odd-table"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "<b id=\"bold\">$${pk}"
  range_key    = "%%{ if }\\$$${sk}'&amp;"

  attribute {
    name = "<b id=\"bold\">$${pk}"
    type = "S"
  }

  attribute {
    name = "%%{ if }\\$$${sk}'&amp;"
    type = "S"
  }

  attribute {
    name = "</code></td></table><h1>"
    type = "S"
  }

  global_secondary_index {
    name               = "by.name-1"
    hash_key           = "</code></td></table><h1>"
    projection_type    = "INCLUDE"
    non_key_attributes = ["<!--"]
  }

  ttl {
    attribute_name = "</title>\u0009ü\u000a"
    enabled        = true
  }

  lifecycle {
    prevent_destroy = true
  }
}
